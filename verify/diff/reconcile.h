#ifndef CURVESUM_VERIFY_DIFF_RECONCILE_H_
#define CURVESUM_VERIFY_DIFF_RECONCILE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/diff/row_store.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::verify {

// The elements of the left side less those of the right.
struct DifferingFingerprints {
  BucketStore list;                       // One bucket of CountedFingerprint, in no set order.
  std::array<uint64_t, 2> distinct = {};  // How many of them each side has more often.
  std::array<uint64_t, 2> copies = {};    // The sum of their counts.
  // If they were too many to list, about how many there are. The rest is then empty.
  std::optional<uint64_t> estimate = {};

  absl::Status Add(const CountedFingerprint& element);
  absl::Status ForEach(const std::function<absl::Status(const CountedFingerprint&)>& visit) const;
};

// Asks the sides for ever larger tables until their difference can be peeled, and splits the
// fingerprints into partitions once a table would be too large. Fails unless what it finds adds up
// to `gap`, the left digest less the right. It gives only an estimate if a stored sketch is too
// small, or if there are more than `most` and they need partitions.
absl::StatusOr<DifferingFingerprints> Reconcile(const SidePair& sides, MultisetSum gap,
                                                std::array<int64_t, 2> elements,
                                                MemoryLimits memory, uint64_t most = UINT64_MAX);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_RECONCILE_H_
