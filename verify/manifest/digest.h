// The job of `curvesum digest`.

#ifndef CURVESUM_VERIFY_MANIFEST_DIGEST_H_
#define CURVESUM_VERIFY_MANIFEST_DIGEST_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/manifest/summary.h"

namespace curvesum::verify {

struct DigestOptions {
  int threads = 1;
  bool per_column = false;
  // Is called on the calling thread after each of its batches. An error stops the job.
  std::function<absl::Status()> poll = {};
};

struct DigestResult {
  Total total;
  std::vector<std::string> warnings;
  // As in the schema.
  std::vector<input::NotCompared> not_compared;
  bool can_be_narrowed;
};

// Adds up the elements of `source`, in the suite and the domain of `empty`, which has no elements.
// A source that may have changed meanwhile is read twice, and must give the same sum both times.
absl::StatusOr<DigestResult> DigestSource(input::Source& source, const MultisetSum& empty,
                                          const DigestOptions& options);

// The sums of consecutive runs of the source's elements. Fails unless `lengths` add up to their
// number.
absl::StatusOr<std::vector<MultisetSum>> SumRuns(input::Source& source, const MultisetSum& empty,
                                                 std::span<const uint64_t> lengths);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_DIGEST_H_
