#ifndef CURVESUM_CLI_DIGEST_FILE_H_
#define CURVESUM_CLI_DIGEST_FILE_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {

struct CountedDigest {
  Digest digest;
  uint64_t elements;
};

// The digest of the elements in the file at `path`, on up to `threads` threads. `empty` is an empty
// multiset that supplies the suite and the domain. Errors do not repeat the path.
absl::StatusOr<CountedDigest> DigestFile(const std::string& path, const InputOptions& options,
                                         const Multiset& empty, int threads);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_DIGEST_FILE_H_
