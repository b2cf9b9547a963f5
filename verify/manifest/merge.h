// The job of `curvesum merge`.

#ifndef CURVESUM_VERIFY_MANIFEST_MERGE_H_
#define CURVESUM_VERIFY_MANIFEST_MERGE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// Adds and subtracts the digests of manifest entries, in the suite of the first.
class Merger {
 public:
  enum class Sign : uint8_t { kPlus, kMinus };

  // Fails, and changes nothing, on another suite, or on another domain if the entries tell theirs.
  absl::Status Add(Sign sign, const ManifestEntry& entry);

  // Adds all the entries of the manifest at `path`, which must have at least one.
  absl::Status AddManifest(const std::string& path);

  // Requires an entry.
  Digest digest() const { return sum_->digest(); }

 private:
  std::optional<MultisetSum> sum_;
  std::optional<std::string> domain_;  // Only JSON lines tell theirs.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_MERGE_H_
