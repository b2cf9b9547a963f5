// Fetches the rows behind the fingerprints of a difference.

#ifndef CURVESUM_VERIFY_DIFF_COLLECT_H_
#define CURVESUM_VERIFY_DIFF_COLLECT_H_

#include <array>
#include <cstddef>
#include <functional>
#include <span>

#include "absl/status/statusor.h"
#include "curvesum/verify/diff/reconcile.h"
#include "curvesum/verify/diff/row_store.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/sides/similarity.h"

namespace curvesum::verify {

using CollectedRows = std::array<RowStore, 2>;

// Gives `fetch` all the differences, as many of a side at a time as one pass can look for. The two
// sides' calls may overlap.
absl::Status InPasses(
    const SidePair& sides, const DifferingFingerprints& differences, MemoryLimits memory,
    const std::function<absl::Status(size_t side, std::span<const CountedFingerprint>)>& fetch);

// All the differing rows.
absl::StatusOr<CollectedRows> CollectAll(const SidePair& sides,
                                         const DifferingFingerprints& differences,
                                         MemoryLimits memory);

// Gives their twins to the left rows that the right side has too, though less often.
absl::Status AddTwins(const SidePair& sides, MemoryLimits memory, RowStore& left);

// At least `size` of them, if there are so many: a fair sample of the left side's, and the rows
// that those were probably changed into. `shape` has the columns and the key.
absl::StatusOr<CollectedRows> CollectSample(const SidePair& sides,
                                            const DifferingFingerprints& differences, size_t size,
                                            const RowHashes& shape, MemoryLimits memory);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_COLLECT_H_
