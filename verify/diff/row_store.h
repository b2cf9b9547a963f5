#ifndef CURVESUM_VERIFY_DIFF_ROW_STORE_H_
#define CURVESUM_VERIFY_DIFF_ROW_STORE_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/side_pair.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::verify {

inline size_t SideOf(const CountedFingerprint& element) { return element.count > 0 ? 0 : 1; }
inline uint64_t CopiesOf(const CountedFingerprint& element) { return std::abs(element.count); }

// Gives `sink` the rows of `wanted`, which `side` has more often than the other. Fails if it no
// longer has them.
absl::StatusOr<std::vector<Occurrences>> FetchRows(const SidePair& sides, size_t side,
                                                   std::span<const CountedFingerprint> wanted,
                                                   const ElementSink& sink);

// Differing rows of one side, in buckets that go to a temporary file when they are many.
class RowStore {
 public:
  RowStore(size_t buckets, size_t memory) : store_(buckets, memory) {}

  uint64_t rows() const { return rows_; }
  uint64_t element_bytes() const { return element_bytes_; }

  absl::Status Append(size_t bucket, const DifferingRow& row);
  // A row's element lasts until `visit` returns.
  absl::Status ForEach(size_t bucket,
                       const std::function<absl::Status(const DifferingRow&)>& visit) const;

  // Appends them to the first bucket. A sketch gives only their fingerprints.
  absl::Status Fetch(const SidePair& sides, size_t side, std::span<const CountedFingerprint> wanted,
                     MemoryLimits memory);

 private:
  BucketStore store_;
  uint64_t rows_ = 0;
  uint64_t element_bytes_ = 0;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_ROW_STORE_H_
