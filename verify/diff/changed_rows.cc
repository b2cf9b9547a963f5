#include "curvesum/verify/diff/changed_rows.h"

#include <algorithm>
#include <iterator>

namespace curvesum::verify {

ChangedRows::ChangedRows(size_t columns, std::span<const ColumnTolerance> tolerances,
                         size_t sample_bytes)
    : tolerances_(columns), by_column_(columns), most_bytes_(sample_bytes) {
  for (const ColumnTolerance& each : tolerances) tolerances_[each.column] = &each;
}

void ChangedRows::Add(const DifferingRow& left, const DifferingRow& right) {
  const uint64_t copies = std::min(left.count, right.count);
  count_ += copies;
  std::string_view a = *left.element;
  std::string_view b = *right.element;
  for (size_t column = 0; column < by_column_.size(); ++column) {
    const std::string_view from = record::TakeField(a);
    const std::string_view to = record::TakeField(b);
    if (from != to && Differ(column, record::ValueIn(from), record::ValueIn(to)))
      by_column_[column] += copies;
  }

  constexpr size_t kMostPairs = 1000;
  const size_t cells = 2 * by_column_.size() * sizeof(record::Cells::value_type);
  const size_t bytes = cells + left.element->size() + right.element->size();
  if (bytes > most_bytes_ ||
      (sample_.size() == kMostPairs && left.fingerprint > sample_.rbegin()->first))
    return;
  sample_[left.fingerprint] = {std::string(*left.element), std::string(*right.element)};
  for (bytes_ += bytes; sample_.size() > kMostPairs || bytes_ > most_bytes_;) {
    const auto last = std::prev(sample_.end());
    bytes_ -= cells + last->second[0].size() + last->second[1].size();
    sample_.erase(last);
  }
}

std::vector<CellPairs> ChangedRows::Sample() const {
  std::vector<CellPairs> pairs;
  pairs.reserve(sample_.size());
  for (const auto& [fingerprint, records] : sample_)
    pairs.push_back({record::CellsOf(records[0]), record::CellsOf(records[1])});
  return pairs;
}

}  // namespace curvesum::verify
