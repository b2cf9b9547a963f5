#include "curvesum/cli/column_sets.h"

#include <algorithm>

#include "curvesum/hash/internal/record_layout.h"

namespace curvesum::cli {
namespace {

// A multiset's buffers grow to some hundred kilobytes, too much for each of thousands of columns.
// So in a wide table they are dropped whenever about this many cells have come.
constexpr size_t kNarrowColumns = 32;
constexpr size_t kBufferedCells = size_t{1} << 16;
constexpr size_t kLeastBufferedRows = 8;

}  // namespace

void ColumnSets::AddAll(std::span<const std::string_view> records) {
  rows_since_shrinking_ += records.size();
  const bool shrink =
      sets_.size() > kNarrowColumns &&
      rows_since_shrinking_ >= std::max(kLeastBufferedRows, kBufferedCells / sets_.size());
  if (shrink) rows_since_shrinking_ = 0;

  std::vector<std::string_view> rests(records.begin(), records.end());
  std::vector<std::string_view> fields(rests.size());
  for (size_t column = 0; !rests.empty() && !rests.front().empty(); ++column) {
    if (column == sets_.size()) sets_.push_back(empty_);
    Multiset& set = sets_[column];
    std::ranges::transform(rests, fields.begin(), internal::TakeField);
    set.AddAll(fields);
    if (!shrink) continue;
    const Digest so_far = set.digest();
    set = empty_;
    set.Merge(so_far).IgnoreError();  // It is of the same suite.
  }
}

Digest ColumnSets::digest(size_t column) const {
  return (column < sets_.size() ? sets_[column] : empty_).digest();
}

}  // namespace curvesum::cli
