#ifndef CURVESUM_VERIFY_DIFF_WITHIN_TOLERANCE_H_
#define CURVESUM_VERIFY_DIFF_WITHIN_TOLERANCE_H_

#include <array>
#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/diff/column_tolerance.h"
#include "curvesum/verify/diff/reconcile.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::verify {

struct BeyondTolerance {
  DifferingFingerprints differences;
  uint64_t pairs_within = 0;
};

// As Reconcile, but without the pairs of rows that differ only within the tolerances. Every
// differing row is looked at. Both sides must have rows.
absl::StatusOr<BeyondTolerance> ReconcileWithin(std::span<const ColumnTolerance> tolerances,
                                                const SidePair& sides, const MultisetSum& gap,
                                                std::array<int64_t, 2> elements,
                                                MemoryLimits memory);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_WITHIN_TOLERANCE_H_
