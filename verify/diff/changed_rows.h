#ifndef CURVESUM_VERIFY_DIFF_CHANGED_ROWS_H_
#define CURVESUM_VERIFY_DIFF_CHANGED_ROWS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/hash/fingerprint.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/diff/column_tolerance.h"
#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// The cells of a changed row, as the left and the right have it.
using CellPairs = std::array<record::Cells, 2>;

// Counts the changed rows by column, and keeps a fair sample of them.
class ChangedRows {
 public:
  ChangedRows(size_t columns, std::span<const ColumnTolerance> tolerances, size_t sample_bytes);

  void Add(const DifferingRow& left, const DifferingRow& right);

  // Whether two cells are unequal, and not within their column's tolerance.
  bool Differ(size_t column, std::optional<std::string_view> left,
              std::optional<std::string_view> right) const {
    return left != right &&
           (tolerances_[column] == nullptr || !tolerances_[column]->Allows(left, right));
  }

  // These two count every copy.
  uint64_t count() const { return count_; }
  const std::vector<uint64_t>& by_column() const { return by_column_; }

  // Up to a thousand, which point into this.
  std::vector<CellPairs> Sample() const;

 private:
  std::vector<const ColumnTolerance*> tolerances_;  // By column.
  uint64_t count_ = 0;
  std::vector<uint64_t> by_column_;
  size_t most_bytes_;
  size_t bytes_ = 0;
  std::map<Fingerprint, std::array<std::string, 2>> sample_;  // The smallest left fingerprints.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_CHANGED_ROWS_H_
