#include "curvesum/verify/diff/grouped_rows.h"

#include <algorithm>

#include "curvesum/record/record_layout.h"

namespace curvesum::verify {
namespace {

// Buckets that fit in the cache are the fastest, unless they are written in short pieces.
BucketStore NewStore(uint64_t rows, MemoryLimits memory) {
  constexpr uint64_t kRowsOfABucket = 1 << 14;
  const uint64_t wanted = rows / std::min<uint64_t>(kRowsOfABucket, memory.total >> 13) + 1;
  const size_t buckets = std::min<uint64_t>(wanted, memory.list_bytes() / 512);
  return {buckets, memory.list_bytes()};
}

}  // namespace

GroupedRows::GroupedRows(std::span<const ColumnTolerance> tolerances, uint64_t rows,
                         MemoryLimits memory)
    : tolerances_(tolerances), stores_{NewStore(rows, memory), NewStore(rows, memory)} {}

absl::Status GroupedRows::Writer::Add(std::span<const std::string_view> records, int64_t count) {
  if (records.empty()) return absl::OkStatus();
  Split(records);
  fingerprints_.resize(2 * records.size());
  workspace_.FindFingerprints(records, fingerprints_.data());
  workspace_.FindFingerprints(exact_, &fingerprints_[records.size()]);
  BucketStore& store = rows_.stores_[side_];
  const std::scoped_lock lock(rows_.mutexes_[side_]);
  for (size_t i = 0; i < records.size(); ++i) {
    const Head head = {
        fingerprints_[records.size() + i], {fingerprints_[i], count}, tolerant_[i].size()};
    CURVESUM_RETURN_IF_ERROR(
        store.Append(head.group.words[1] % store.buckets(), head, tolerant_[i]));
  }
  return absl::OkStatus();
}

void GroupedRows::Writer::Split(std::span<const std::string_view> records) {
  size_t bytes = 0;
  for (const std::string_view record : records) bytes += record.size();
  room_.resize(std::max(room_.size(), 2 * bytes));
  char* exact = room_.data();
  char* tolerant = exact + bytes;
  exact_.clear();
  tolerant_.clear();
  for (std::string_view record : records) {
    const std::array<char*, 2> starts = {exact, tolerant};
    size_t column = 0;
    for (const ColumnTolerance& each : rows_.tolerances_) {
      const char* const before = record.data();
      for (; column < each.column; ++column) record::TakeField(record);
      exact = std::copy(before, record.data(), exact);
      tolerant = std::ranges::copy(record::TakeField(record), tolerant).out;
      ++column;
    }
    exact = std::ranges::copy(record, exact).out;
    exact_.emplace_back(starts[0], exact);
    tolerant_.emplace_back(starts[1], tolerant);
  }
}

}  // namespace curvesum::verify
