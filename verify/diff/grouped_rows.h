#ifndef CURVESUM_VERIFY_DIFF_GROUPED_ROWS_H_
#define CURVESUM_VERIFY_DIFF_GROUPED_ROWS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/bucket_store.h"
#include "curvesum/base/status.h"
#include "curvesum/hash/fingerprint.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/verify/diff/column_tolerance.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::verify {

// The rows of both sides, in buckets. Those that are equal in all the columns that have no
// tolerance are a group, and share a bucket. Only the other columns are kept as they are.
class GroupedRows {
 public:
  struct Head {
    Fingerprint group;
    CountedFingerprint row;  // The right side's copies count as negative.
    size_t size;             // Of the fields that have a tolerance.
  };

  // One for each thread.
  class Writer {
   public:
    Writer(GroupedRows& rows, size_t side, const MultisetSum& like)
        : rows_(rows), side_(side), workspace_(like) {}

    // Adds each with that count.
    absl::Status Add(std::span<const std::string_view> records, int64_t count);

   private:
    void Split(std::span<const std::string_view> records);

    GroupedRows& rows_;
    size_t side_;
    MultisetWorkspace workspace_;
    std::string room_;
    std::vector<std::string_view> exact_;
    std::vector<std::string_view> tolerant_;
    std::vector<Fingerprint> fingerprints_;
  };

  // For about that many rows.
  GroupedRows(std::span<const ColumnTolerance> tolerances, uint64_t rows, MemoryLimits memory);

  size_t buckets() const { return stores_[0].buckets(); }

  // Gives `visit` each row's head and fields, until it fails.
  template <typename Visit>
  absl::Status ForEach(size_t bucket, Visit visit) const {
    for (const BucketStore& store : stores_) {
      CURVESUM_RETURN_IF_ERROR(store.Read(bucket, [&](std::string_view entries) {
        while (!entries.empty()) {
          const auto head = BucketStore::Take<Head>(entries);
          CURVESUM_RETURN_IF_ERROR(visit(head, entries.substr(0, head.size)));
          entries.remove_prefix(head.size);
        }
        return absl::OkStatus();
      }));
    }
    return absl::OkStatus();
  }

 private:
  std::span<const ColumnTolerance> tolerances_;
  std::array<BucketStore, 2> stores_;
  std::array<std::mutex, 2> mutexes_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_GROUPED_ROWS_H_
