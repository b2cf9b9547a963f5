/* The C interface of curvesum: digests that ignore order, sketches that say which elements differ,
 * hashing to a curve, keyed hashing and pseudonyms. It needs C99 or C++. docs/c.md introduces it.
 *
 * These rules hold unless a declaration says otherwise.
 *
 * Errors.     A function that can fail returns a curvesum_code, and takes a curvesum_error last.
 *             That may be NULL. A failed call changes no handle and writes no output. No function
 *             aborts, throws or prints, even when memory runs out.
 * Ownership.  Inputs are borrowed until the call returns. The caller owns what a call writes
 *             through a pointer, and gives it back to the matching _free function. Those accept
 *             NULL, and a handle is freed only once. No other pointer may be NULL.
 * Threads.    Any thread may make any call. Calls that take a handle as const may overlap. A call
 *             that takes it without const must be the only one that is using that handle.
 * Suites.     A `suite` is a name such as "sect283k1-sha256", or NULL for "gls254-blake3".
 *             `curvesum info` lists them.
 */

#ifndef CURVESUM_H_
#define CURVESUM_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Errors and values ---------------------------------------------------------------------------- */

/* Later versions may add codes. Every code but CURVESUM_OK is a failure. */
typedef enum curvesum_code {
  CURVESUM_OK = 0,
  /* Bad arguments or data, which includes a wrong proof and a failed Arrow stream. */
  CURVESUM_INVALID = 1,
  CURVESUM_OUT_OF_MEMORY = 2,
  /* Two sketches differ in more elements than they can list. */
  CURVESUM_TOO_DIFFERENT = 3,
  /* The surroundings are at fault: CURVESUM_BACKEND is wrong, or the system has no random bytes. */
  CURVESUM_UNAVAILABLE = 4
} curvesum_code;

/* A failed call writes the cause here, as one line of UTF-8 that ends in a NUL. */
typedef struct curvesum_error {
  char message[512];
} curvesum_error;

/* Any bytes. `data` may be NULL if `size` is 0. */
typedef struct curvesum_bytes {
  const void* data;
  size_t size;
} curvesum_bytes;

/* `count` strings of any bytes, which lie end to end in `data`. String i has sizes[i] bytes. A
 * pointer may be NULL if it has nothing to point to. */
typedef struct curvesum_batch {
  const void* data;
  const size_t* sizes;
  size_t count;
} curvesum_batch;

/* These wipe and free what the library wrote, and set the struct to zeros. They also accept a
 * struct of zeros, but not one that points to the caller's own memory. */
void curvesum_bytes_free(curvesum_bytes* bytes);
void curvesum_batch_free(curvesum_batch* batch);

/* The library's version, such as "0.3.0". The text is static. */
const char* curvesum_version(void);

/* Digests -------------------------------------------------------------------------------------- */

/* A plain value, with nothing to free: "<suite>:<hex>" and a NUL, as the command prints it. The
 * library writes each digest in one way only, so strcmp compares them. */
typedef struct curvesum_digest {
  char text[192];
} curvesum_digest;

/* Checks a stored digest. It ignores letter case and the white space around it. */
curvesum_code curvesum_digest_parse(const char* text, curvesum_digest* digest,
                                    curvesum_error* error);

/* The short form, which lacks the suite: 32 bytes in the default one. The caller frees `bytes`. */
curvesum_code curvesum_digest_to_bytes(const curvesum_digest* digest, curvesum_bytes* bytes,
                                       curvesum_error* error);
curvesum_code curvesum_digest_from_bytes(const char* suite, curvesum_bytes bytes,
                                         curvesum_digest* digest, curvesum_error* error);

/* Records -------------------------------------------------------------------------------------- */

/* Encodes rows as the command does for a table, so that they can be added to a multiset or a
 * sketch. The caller frees `records`, which has one string for each row.
 *
 * names  The columns' names. ASCII letter case and the spaces around a name do not count.
 * types  For every column "text" or a name that --type takes, such as "number". If the batch is
 *        empty, all are "text".
 * cells  The text of every cell, row after row. Their number is a multiple of the columns'.
 * nulls  For each cell whether it is NULL, and its text then does not count. It may be NULL. */
curvesum_code curvesum_encode_records(curvesum_batch names, curvesum_batch types,
                                      curvesum_batch cells, const bool* nulls,
                                      curvesum_batch* records, curvesum_error* error);

/* Multisets ------------------------------------------------------------------------------------ */

/* A running digest of byte strings, whose order never matters. To add on several threads, give each
 * its own multiset and merge their digests. */
typedef struct curvesum_multiset curvesum_multiset;

/* That of Arrow's C stream interface. Any Arrow library defines it. */
struct ArrowArrayStream;

/* An empty multiset, which the caller frees. `domain` has up to 200 bytes that set this use apart.
 * With `constant_time`, no branch or address depends on the bytes of the elements that
 * curvesum_multiset_add is given. */
curvesum_code curvesum_multiset_create(const char* suite, curvesum_bytes domain, bool constant_time,
                                       curvesum_multiset** set, curvesum_error* error);
void curvesum_multiset_free(curvesum_multiset* set);

/* Adds element i counts[i] times, and a negative count removes it. If `counts` is NULL, each is
 * added once. It needs `set` to itself.
 *
 * After CURVESUM_OUT_OF_MEMORY the multiset may hold a part of the batch. It then refuses every
 * call with that code, and can only be freed. */
curvesum_code curvesum_multiset_add(curvesum_multiset* set, curvesum_batch elements,
                                    const int64_t* counts, curvesum_error* error);

/* Adds a record for each row of a table, with all its columns. A stream of strings or binary adds
 * each value instead, and must have no nulls. `rows` gets the number of rows, and may be NULL.
 *
 * It needs `set` to itself. It works on 1 to `threads` threads, of which only the calling one
 * touches the stream.
 *
 * It takes over `stream` and releases it, even if it fails. */
curvesum_code curvesum_multiset_add_arrow(curvesum_multiset* set, struct ArrowArrayStream* stream,
                                          int threads, uint64_t* rows, curvesum_error* error);

/* These add or remove all the elements behind `count` digests of the multiset's suite. A digest
 * does not record its domain, so another domain is not detected. They need `set` to themselves. */
curvesum_code curvesum_multiset_merge(curvesum_multiset* set, const curvesum_digest* digests,
                                      size_t count, curvesum_error* error);
curvesum_code curvesum_multiset_subtract(curvesum_multiset* set, const curvesum_digest* digests,
                                         size_t count, curvesum_error* error);

/* The digest so far. Threads may call it at once, and updates may go on afterwards. */
curvesum_code curvesum_multiset_digest(const curvesum_multiset* set, curvesum_digest* digest,
                                       curvesum_error* error);

/* Sketches ------------------------------------------------------------------------------------- */

/* A digest, with enough beside it to say which elements two multisets do not share. */
typedef struct curvesum_sketch curvesum_sketch;

typedef struct curvesum_entry {
  uint8_t fingerprint[32]; /* As curvesum_sketch_fingerprints gives it. */
  int64_t count;           /* How many more times the left sketch has the element. Never 0. */
} curvesum_entry;

/* All the elements in which two sketches differ, in the order of their fingerprints. */
typedef struct curvesum_difference {
  const curvesum_entry* entries;
  size_t count;
} curvesum_difference;

/* An empty sketch, which the caller frees. At least 999 times in 1,000 it can list `capacity`
 * elements that were added, removed or replaced. That is from 1 to a million, and the suite must be
 * on gls254. */
curvesum_code curvesum_sketch_create(const char* suite, curvesum_bytes domain, size_t capacity,
                                     curvesum_sketch** sketch, curvesum_error* error);

/* Reads what curvesum_sketch_serialize or `curvesum sketch` wrote. The caller frees `sketch`. */
curvesum_code curvesum_sketch_parse(curvesum_bytes file, curvesum_sketch** sketch,
                                    curvesum_error* error);
void curvesum_sketch_free(curvesum_sketch* sketch);

/* As curvesum_multiset_add, also when memory runs out. It needs `sketch` to itself.
 *
 * A count of 2^60 or more in size is refused. If an element's totals in two sketches come to differ
 * by that much, comparing them fails as if one were damaged. */
curvesum_code curvesum_sketch_add(curvesum_sketch* sketch, curvesum_batch elements,
                                  const int64_t* counts, curvesum_error* error);

/* As curvesum_multiset_add_arrow, on the calling thread alone. It needs `sketch` to itself, and it
 * takes over `stream` and releases it, even if it fails. */
curvesum_code curvesum_sketch_add_arrow(curvesum_sketch* sketch, struct ArrowArrayStream* stream,
                                        uint64_t* rows, curvesum_error* error);

/* Adds the elements of `other`, which has the same suite and domain, and keeps the smaller of the
 * two capacities. The two may be the same. It needs `sketch` to itself.
 *
 * A sketch of the command records how its source was read. If `sketch` has no such record, it takes
 * that of `other`. */
curvesum_code curvesum_sketch_merge(curvesum_sketch* sketch, const curvesum_sketch* other,
                                    curvesum_error* error);

/* Threads may make the next four calls at once. */

/* Lists the differences, which the caller frees. The digests prove that the list is complete, so it
 * is empty only if the multisets are the same. With too many to list, the code is
 * CURVESUM_TOO_DIFFERENT, and the message estimates their number. */
curvesum_code curvesum_sketch_compare(const curvesum_sketch* left, const curvesum_sketch* right,
                                      curvesum_difference* difference, curvesum_error* error);

/* The 32 bytes by which a difference names each element. The caller frees `fingerprints`. */
curvesum_code curvesum_sketch_fingerprints(const curvesum_sketch* sketch, curvesum_batch elements,
                                           curvesum_batch* fingerprints, curvesum_error* error);

/* That of a multiset with the same elements. */
curvesum_code curvesum_sketch_digest(const curvesum_sketch* sketch, curvesum_digest* digest,
                                     curvesum_error* error);

/* The contents of a sketch file, which the caller frees. */
curvesum_code curvesum_sketch_serialize(const curvesum_sketch* sketch, curvesum_bytes* file,
                                        curvesum_error* error);

/* Frees the entries, and sets the struct to zeros. */
void curvesum_difference_free(curvesum_difference* difference);

/* Hashing to a curve --------------------------------------------------------------------------- */

/* It never changes, so threads may share it. Its time depends on the lengths of the messages, but
 * not on their bytes. */
typedef struct curvesum_hasher curvesum_hasher;

/* `tag` has 1 to 255 bytes that name the application and the suite, and does not begin with
 * "CURVESUM-". The caller frees `hasher`. */
curvesum_code curvesum_hasher_create(const char* suite, curvesum_bytes tag,
                                     curvesum_hasher** hasher, curvesum_error* error);
void curvesum_hasher_free(curvesum_hasher* hasher);

/* The encoded point of each message, by a random oracle to the group. The caller frees `points`. */
curvesum_code curvesum_hash_to_curve(const curvesum_hasher* hasher, curvesum_batch messages,
                                     curvesum_batch* points, curvesum_error* error);

/* The same, but faster and not uniform: it reaches only a part of the group. */
curvesum_code curvesum_encode_to_curve(const curvesum_hasher* hasher, curvesum_batch messages,
                                       curvesum_batch* points, curvesum_error* error);

/* Keyed hashing -------------------------------------------------------------------------------- */

/* The oblivious pseudorandom functions of RFC 9497. A client blinds its inputs, the holder of a key
 * evaluates them, and the client finalizes the answer. An input has at most 65,534 bytes, and a
 * batch that has a proof has 1 to 65,535 inputs. The 163- and 193-bit curves are refused.
 *
 * These three never change, so threads may share them. Freeing one wipes its secrets. */
typedef struct curvesum_key curvesum_key;
typedef struct curvesum_client curvesum_client;
typedef struct curvesum_blinded curvesum_blinded;

/* A random key, which the caller frees. A verifiable one proves each answer, and its outputs differ
 * from those of a plain key with the same secret. */
curvesum_code curvesum_key_generate(const char* suite, bool verifiable, curvesum_key** key,
                                    curvesum_error* error);

/* The same key for the same arguments, which the caller frees. `seed` has at least 32 secret random
 * bytes. */
curvesum_code curvesum_key_derive(const char* suite, bool verifiable, curvesum_bytes seed,
                                  curvesum_bytes info, curvesum_key** key, curvesum_error* error);

/* Reads what curvesum_key_serialize or `curvesum keygen` wrote. The caller frees `key`. */
curvesum_code curvesum_key_parse(curvesum_bytes file, curvesum_key** key, curvesum_error* error);
void curvesum_key_free(curvesum_key* key);

/* What a client must agree on. A plain client of another suite would get other outputs, and no
 * error. The name lasts as long as the key. */
const char* curvesum_key_suite(const curvesum_key* key);
bool curvesum_key_is_verifiable(const curvesum_key* key);

/* The contents of a key file, which are secret. The caller frees them. */
curvesum_code curvesum_key_serialize(const curvesum_key* key, curvesum_bytes* file,
                                     curvesum_error* error);

/* What a verifying client needs: the bytes that `curvesum keygen` prints in hex. The caller frees
 * `public_key`. */
curvesum_code curvesum_key_public(const curvesum_key* key, curvesum_bytes* public_key,
                                  curvesum_error* error);

/* The outputs that a client would get, for a holder of the key who has the inputs too. The caller
 * frees `outputs`. */
curvesum_code curvesum_key_evaluate(const curvesum_key* key, curvesum_batch inputs,
                                    curvesum_batch* outputs, curvesum_error* error);

/* Answers the points of curvesum_client_blind. The caller frees `evaluated` and `proof`, which is
 * empty unless the key is verifiable. */
curvesum_code curvesum_key_blind_evaluate(const curvesum_key* key, curvesum_bytes points,
                                          curvesum_bytes* evaluated, curvesum_bytes* proof,
                                          curvesum_error* error);

/* A client of a plain key, which has to trust the answers. The caller frees `client`. */
curvesum_code curvesum_client_create_plain(const char* suite, curvesum_client** client,
                                           curvesum_error* error);

/* A client of a verifiable key. Get `public_key` from somewhere else than the party that evaluates.
 * The caller frees `client`. */
curvesum_code curvesum_client_create_verifying(const char* suite, curvesum_bytes public_key,
                                               curvesum_client** client, curvesum_error* error);

/* The same for a plain key. It checks the answers by sending one more point with each batch. */
curvesum_code curvesum_client_create_checking(const char* suite, curvesum_bytes public_key,
                                              curvesum_client** client, curvesum_error* error);
void curvesum_client_free(curvesum_client* client);

/* Gives the `points` to send to the key's holder, and in `blinded` the secrets that finalizing
 * needs. The caller frees both. `blinded` may outlive the client. */
curvesum_code curvesum_client_blind(const curvesum_client* client, curvesum_batch inputs,
                                    curvesum_blinded** blinded, curvesum_bytes* points,
                                    curvesum_error* error);

/* One output for each input: 32 bytes, or 64 in a sha512 suite. It fails on a bad answer or a wrong
 * proof. The caller frees `outputs`. */
curvesum_code curvesum_blinded_finalize(const curvesum_blinded* blinded, curvesum_bytes evaluated,
                                        curvesum_bytes proof, curvesum_batch* outputs,
                                        curvesum_error* error);
void curvesum_blinded_free(curvesum_blinded* blinded);

/* Pseudonyms ----------------------------------------------------------------------------------- */

/* A pseudonym is text that stands for a value under a key, and that a token can move to another
 * key. docs/pseudonyms.md says what both reveal. A token never changes, and freeing it wipes it. */
typedef struct curvesum_token curvesum_token;

/* Those of Arrow's C data interface. */
struct ArrowSchema;
struct ArrowArray;

/* One for each value, which is the bytes of a text or the spelling of another type. It fails on a
 * value that is a pseudonym already. The caller frees `pseudonyms`. */
curvesum_code curvesum_key_pseudonymise(const curvesum_key* key, curvesum_batch values,
                                        curvesum_batch* pseudonyms, curvesum_error* error);

/* The same for an array of any type that is not nested, which it only borrows. The caller releases
 * `strings`, which has Arrow's format "u" and the same nulls. Its time depends on the values. */
curvesum_code curvesum_key_pseudonymise_arrow(const curvesum_key* key,
                                              const struct ArrowSchema* schema,
                                              const struct ArrowArray* array,
                                              struct ArrowArray* strings, curvesum_error* error);

/* As curvesum_client_blind, but curvesum_blinded_finalize then gives pseudonyms. The client must be
 * one that has the public key. */
curvesum_code curvesum_client_blind_values(const curvesum_client* client, curvesum_batch values,
                                           curvesum_blinded** blinded, curvesum_bytes* points,
                                           curvesum_error* error);

/* For two different keys of one suite. The caller frees `token`. */
curvesum_code curvesum_token_create(const curvesum_key* old_key, const curvesum_key* new_key,
                                    curvesum_token** token, curvesum_error* error);

/* Reads what curvesum_token_serialize or `curvesum key token` wrote. The caller frees `token`. */
curvesum_code curvesum_token_parse(curvesum_bytes file, curvesum_token** token,
                                   curvesum_error* error);
void curvesum_token_free(curvesum_token* token);

/* The contents of a token file, which are secret. The caller frees them. */
curvesum_code curvesum_token_serialize(const curvesum_token* token, curvesum_bytes* file,
                                       curvesum_error* error);

/* These two give the pseudonyms under the new key, as the first two above do. They fail on anything
 * but pseudonyms under the old key. */
curvesum_code curvesum_token_move(const curvesum_token* token, curvesum_batch pseudonyms,
                                  curvesum_batch* moved, curvesum_error* error);
curvesum_code curvesum_token_move_arrow(const curvesum_token* token,
                                        const struct ArrowSchema* schema,
                                        const struct ArrowArray* array, struct ArrowArray* strings,
                                        curvesum_error* error);

#ifdef __cplusplus
}
#endif

#endif /* CURVESUM_H_ */
