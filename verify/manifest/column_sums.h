#ifndef CURVESUM_VERIFY_MANIFEST_COLUMN_SUMS_H_
#define CURVESUM_VERIFY_MANIFEST_COLUMN_SUMS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/hash/multiset_sum.h"
#include "curvesum/hash/multiset_workspace.h"
#include "curvesum/verify/manifest/repeat_counter.h"

namespace curvesum::verify {

// One thread's sum for each column of a table. A field of a record is itself the record of a table
// with that one column, so the fields are the elements.
class ColumnSums {
 public:
  // `empty` supplies the suite and the domain.
  ColumnSums(const MultisetSum& empty, size_t columns);

  // The records must be well formed, and have that many fields.
  void AddAll(std::span<const std::string_view> records);

  // The sums so far.
  const std::vector<MultisetSum>& Finish();

 private:
  bool is_wide() const { return workspaces_.size() < sums_.size(); }
  void AddFields(std::vector<std::string_view> records);
  void AddHeldRecords();

  std::vector<MultisetSum> sums_;
  // A workspace grows to some hundred kilobytes, so the columns of a wide table share one. Their
  // records are held back until there are enough to pay for emptying it after each column.
  std::vector<MultisetWorkspace> workspaces_;
  std::vector<RepeatCounter> counters_;  // For each column, unless the table is wide.
  std::string held_;
  std::vector<size_t> held_sizes_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_COLUMN_SUMS_H_
