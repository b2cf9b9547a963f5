#include "curvesum/verify/manifest/column_sums.h"

#include <algorithm>
#include <utility>

#include "curvesum/record/record_layout.h"

namespace curvesum::verify {
namespace {

constexpr size_t kNarrowColumns = 32;
constexpr size_t kHeldBytes = size_t{2} << 20;
// Distinct fields that are counted: of one column, and of all.
constexpr size_t kCountedInOne = 7000;
constexpr size_t kCountedInAll = 8 * kCountedInOne;

}  // namespace

ColumnSums::ColumnSums(const MultisetSum& empty, size_t columns) : sums_(columns, empty) {
  const size_t workspaces = columns > kNarrowColumns ? 1 : columns;
  while (workspaces_.size() < workspaces) workspaces_.emplace_back(empty);
  while (!is_wide() && counters_.size() < columns)
    counters_.emplace_back(std::min(kCountedInOne, kCountedInAll / columns));
}

void ColumnSums::AddAll(std::span<const std::string_view> records) {
  if (!is_wide()) return AddFields({records.begin(), records.end()});
  for (const std::string_view record : records) {
    if (record.size() > kHeldBytes) {
      AddFields({record});
      continue;
    }
    if (held_.size() + record.size() > kHeldBytes) AddHeldRecords();
    held_ += record;
    held_sizes_.push_back(record.size());
  }
}

const std::vector<MultisetSum>& ColumnSums::Finish() {
  if (!held_.empty()) AddHeldRecords();
  for (size_t i = 0; i < counters_.size(); ++i) counters_[i].Flush(workspaces_[i]);
  for (size_t i = 0; i < workspaces_.size(); ++i) workspaces_[i].MoveInto(sums_[i]);
  return sums_;
}

void ColumnSums::AddFields(std::vector<std::string_view> records) {
  std::vector<std::string_view> fields(records.size());
  for (size_t column = 0; column < sums_.size(); ++column) {
    std::ranges::transform(records, fields.begin(), record::TakeField);
    if (is_wide()) {
      workspaces_.front().AddAll(fields);
      workspaces_.front().MoveInto(sums_[column]);
    } else {
      counters_[column].AddAll(fields, workspaces_[column]);
    }
  }
}

void ColumnSums::AddHeldRecords() {
  std::vector<std::string_view> records;
  const char* next = held_.data();
  for (const size_t size : held_sizes_)
    records.emplace_back(std::exchange(next, next + size), size);
  AddFields(std::move(records));
  held_.clear();
  held_sizes_.clear();
}

}  // namespace curvesum::verify
