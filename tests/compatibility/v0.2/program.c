/* program SKETCH KEY
 *
 * A program that was written against the C interface of release 0.2. It calls every function. */

#include <stdio.h>
#include <stdlib.h>

#include "curvesum.h"

static curvesum_error error;

static void check(curvesum_code code) {
  if (code == CURVESUM_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static curvesum_bytes read_file(const char* path) {
  static char contents[1 << 16];
  curvesum_bytes bytes = {contents, 0};
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(1);
  bytes.size = fread(contents, 1, sizeof contents, file);
  fclose(file);
  return bytes;
}

static void print_hex(const char* label, const void* data, size_t size) {
  printf("%s ", label);
  for (size_t i = 0; i < size; ++i) printf("%02x", ((const unsigned char*)data)[i]);
  printf("\n");
}

static void print_first(const char* label, curvesum_batch* batch) {
  print_hex(label, batch->data, batch->sizes[0]);
  curvesum_batch_free(batch);
}

static const size_t kWordSizes[] = {5, 4};
static const curvesum_batch kWords = {"applepear", kWordSizes, 2};
static const curvesum_bytes kNothing = {NULL, 0};
static const curvesum_bytes kLabel = {"label", 5};

static void use_multisets(void) {
  const size_t type_sizes[] = {6, 4};
  const curvesum_batch types = {"numbertext", type_sizes, 2};
  const curvesum_batch cells = {"01.50gone", kWordSizes, 2};
  const bool nulls[] = {false, true};
  const int64_t counts[] = {3, -1};
  curvesum_multiset* set = NULL;
  curvesum_batch records;
  curvesum_bytes bytes;
  curvesum_digest digests[2];

  check(curvesum_multiset_create("K-233", kLabel, true, &set, &error));
  check(curvesum_encode_records(kWords, types, cells, nulls, &records, &error));
  check(curvesum_multiset_add(set, records, NULL, &error));
  print_first("record", &records);
  check(curvesum_multiset_add(set, kWords, counts, &error));
  check(curvesum_multiset_digest(set, &digests[0], &error));
  check(curvesum_digest_parse(digests[0].text, &digests[1], &error));
  check(curvesum_digest_to_bytes(&digests[1], &bytes, &error));
  check(curvesum_digest_from_bytes("K-233", bytes, &digests[1], &error));
  curvesum_bytes_free(&bytes);
  check(curvesum_multiset_merge(set, digests, 2, &error));
  check(curvesum_multiset_subtract(set, digests, 1, &error));
  printf("no stream %d\n", (int)curvesum_multiset_add_arrow(set, NULL, 1, NULL, NULL));
  check(curvesum_multiset_digest(set, &digests[0], &error));
  printf("multiset %s\n", digests[0].text);
  curvesum_multiset_free(set);
}

static void use_sketches(const char* path) {
  curvesum_sketch* stored = NULL;
  curvesum_sketch* more = NULL;
  curvesum_difference difference;
  curvesum_digest digest;
  curvesum_batch fingerprints;
  curvesum_bytes file;

  check(curvesum_sketch_parse(read_file(path), &stored, &error));
  check(curvesum_sketch_digest(stored, &digest, &error));
  printf("sketch %s\n", digest.text);
  check(curvesum_sketch_create(NULL, kNothing, 1, &more, &error));
  check(curvesum_sketch_add(more, kWords, NULL, &error));
  check(curvesum_sketch_serialize(more, &file, &error));
  print_hex("end of the file", (const char*)file.data + file.size - 8, 8);
  curvesum_bytes_free(&file);
  check(curvesum_sketch_merge(more, stored, &error));
  printf("no stream %d\n", (int)curvesum_sketch_add_arrow(more, NULL, NULL, NULL));
  check(curvesum_sketch_compare(stored, more, &difference, &error));
  for (size_t i = 0; i < difference.count; ++i) {
    printf("%d", (int)difference.entries[i].count);
    print_hex("", difference.entries[i].fingerprint, 32);
  }
  curvesum_difference_free(&difference);
  check(curvesum_sketch_fingerprints(more, kWords, &fingerprints, &error));
  print_first("fingerprint", &fingerprints);
  curvesum_sketch_free(stored);
  curvesum_sketch_free(more);
}

static void use_hashers(void) {
  curvesum_hasher* hasher = NULL;
  curvesum_batch points;

  check(curvesum_hasher_create(NULL, kLabel, &hasher, &error));
  check(curvesum_hash_to_curve(hasher, kWords, &points, &error));
  print_first("hashed", &points);
  check(curvesum_encode_to_curve(hasher, kWords, &points, &error));
  print_first("encoded", &points);
  curvesum_hasher_free(hasher);
}

static void evaluate_blindly(curvesum_client* client, curvesum_key* key) {
  curvesum_blinded* blinded = NULL;
  curvesum_bytes points, evaluated, proof;
  curvesum_batch outputs;

  check(curvesum_client_blind(client, kWords, &blinded, &points, &error));
  check(curvesum_key_blind_evaluate(key, points, &evaluated, &proof, &error));
  check(curvesum_blinded_finalize(blinded, evaluated, proof, &outputs, &error));
  print_first("finalized", &outputs);
  check(curvesum_key_evaluate(key, kWords, &outputs, &error));
  print_first("evaluated", &outputs);
  curvesum_bytes_free(&points);
  curvesum_bytes_free(&evaluated);
  curvesum_bytes_free(&proof);
  curvesum_blinded_free(blinded);
  curvesum_client_free(client);
  curvesum_key_free(key);
}

static void use_keys(const char* path) {
  const curvesum_bytes seed = {"thirty-two bytes that are no key", 32};
  curvesum_key* key = NULL;
  curvesum_client* client = NULL;
  curvesum_bytes bytes;

  check(curvesum_key_parse(read_file(path), &key, &error));
  check(curvesum_key_public(key, &bytes, &error));
  if (!curvesum_key_is_verifiable(key)) exit(1);
  check(curvesum_client_create_verifying(curvesum_key_suite(key), bytes, &client, &error));
  curvesum_bytes_free(&bytes);
  evaluate_blindly(client, key);

  check(curvesum_key_derive(NULL, false, seed, kLabel, &key, &error));
  check(curvesum_client_create_plain(NULL, &client, &error));
  evaluate_blindly(client, key);

  check(curvesum_key_generate(NULL, true, &key, &error));
  check(curvesum_key_serialize(key, &bytes, &error));
  printf("key file of %d bytes\n", (int)bytes.size);
  curvesum_bytes_free(&bytes);
  curvesum_key_free(key);
}

int main(int argc, char** argv) {
  if (argc != 3 || curvesum_version()[0] == '\0') return 2;
  printf("codes %d %d %d %d\n", CURVESUM_INVALID, CURVESUM_OUT_OF_MEMORY, CURVESUM_TOO_DIFFERENT,
         CURVESUM_UNAVAILABLE);
  printf("sizes %d %d\n", (int)sizeof(curvesum_error), (int)sizeof(curvesum_digest));
  use_multisets();
  use_sketches(argv[1]);
  use_hashers();
  use_keys(argv[2]);
  return 0;
}
