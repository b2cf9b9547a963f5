/* Prints the digest of its arguments, whatever their order. */

#include <curvesum.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char** argv) {
  const curvesum_bytes no_domain = {NULL, 0};
  curvesum_multiset* set = NULL;
  curvesum_digest digest;
  curvesum_error error;

  curvesum_code code = curvesum_multiset_create(NULL, no_domain, false, &set, &error);
  for (int i = 1; i < argc && code == CURVESUM_OK; ++i) {
    const size_t size = strlen(argv[i]);
    const curvesum_batch one = {argv[i], &size, 1};
    code = curvesum_multiset_add(set, one, NULL, &error);
  }
  if (code == CURVESUM_OK) code = curvesum_multiset_digest(set, &digest, &error);
  curvesum_multiset_free(set);

  if (code != CURVESUM_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  puts(digest.text);
  return 0;
}
