#ifndef CURVESUM_VERIFY_DIFF_REMEDY_TRIAL_H_
#define CURVESUM_VERIFY_DIFF_REMEDY_TRIAL_H_

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/diff/reconcile.h"
#include "curvesum/verify/diff/remedy.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/diff/side_reading.h"

namespace curvesum::verify {

// A table whose differences are known.
struct ComparedTable {
  const SidePair& sides;
  const std::array<SideReading, 2>& readings;
  const DiffResult& result;
  const DifferingFingerprints& differences;
  const MultisetSum& empty;  // It says how the fingerprints were made.
  MemoryLimits memory;
};

// From each list, the first remedy that no row of the table objects to: it makes none fail, and
// makes none differ that is equal now. This reads the sides that are on this machine again, unless
// all their rows have been examined. It fails only if the job is stopped.
absl::StatusOr<std::vector<std::optional<Remedy>>> SafeRemedies(
    std::vector<std::vector<Remedy>> lists, const ComparedTable& table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_REMEDY_TRIAL_H_
