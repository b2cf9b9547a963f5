#include "curvesum/verify/sides/similarity.h"

#include <algorithm>
#include <array>

#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"

namespace curvesum::verify {
namespace {

constexpr size_t kMostFound = 128;

uint64_t HashOf(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

uint64_t HashInAnySpelling(std::string_view field, size_t column) {
  constexpr size_t kLongestTyped = 64;
  std::string_view value = record::ValueIn(field).value_or("");
  if (value.size() > kLongestTyped) return HashOf(field);
  std::array<char, kLongestTyped + record::kRespellingRoom> room;
  for (const ValueType type : {ValueType::kBool, ValueType::kNumber, ValueType::kTimestamp,
                               ValueType::kUuid, ValueType::kChar}) {
    if (const char* end = record::Respell(type, value, room.data())) {
      value = {room.data(), end};
      if (type == ValueType::kBool) value = value == "true" ? "1" : "0";
      break;
    }
  }
  return HashOf(value) * (2 * column + 1);
}

RowHashes::Row Indexed(RowHashes::Row row, bool keyed) {
  return keyed ? row.first(1) : row.subspan(1);
}

std::vector<HashIndex::Entry> EntriesOf(const RowHashes& rows) {
  std::vector<HashIndex::Entry> entries;
  entries.reserve(rows.size() * (rows.key.empty() ? rows.columns : 1));
  for (uint32_t row = 0; row < rows.size(); ++row) {
    for (const uint64_t hash : Indexed(rows[row], !rows.key.empty()))
      entries.push_back({hash, row});
  }
  return entries;
}

}  // namespace

void RowHashes::Append(std::string_view record, bool any_spelling) {
  const size_t start = hashes.size();
  hashes.resize(start + width());
  uint64_t* const cells = &hashes[start + 1];
  for (size_t i = 0; i < columns; ++i) {
    const std::string_view field = record::TakeField(record);
    cells[i] = any_spelling ? HashInAnySpelling(field, i) : HashOf(field);
  }
  for (const size_t column : key) hashes[start] += cells[column];
}

size_t CommonValues(RowHashes::Row a, RowHashes::Row b) {
  size_t common = 0;
  for (size_t i = 1; i < a.size(); ++i) common += a[i] == b[i] ? 1 : 0;
  return common;
}

SimilarityIndex::SimilarityIndex(const RowHashes& rows)
    : keyed_(!rows.key.empty()), index_(EntriesOf(rows)) {}

void SimilarityIndex::Find(RowHashes::Row row, size_t most_rows,
                           std::vector<uint32_t>& found) const {
  found.clear();
  for (const uint64_t hash : Indexed(row, keyed_)) {
    const std::span<const HashIndex::Entry> entries = index_.Find(hash);
    if (entries.size() > most_rows) continue;
    for (const HashIndex::Entry& entry : entries) {
      const auto at = std::ranges::lower_bound(found, entry.position);
      if (at != found.end() && *at == entry.position) continue;
      if (entries.size() == 1 || found.size() < kMostFound) found.insert(at, entry.position);
    }
  }
}

}  // namespace curvesum::verify
