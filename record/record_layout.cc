#include "curvesum/record/record_layout.h"

#include <algorithm>
#include <array>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

std::string Varint(uint64_t value) {
  std::array<char, kMaxVarintBytes> bytes{};
  return {bytes.data(), WriteVarint(value, bytes.data())};
}

}  // namespace

std::string_view TrimName(std::string_view name) { return WithoutSpacesAround(name); }

std::string NormalizeName(std::string_view name) { return absl::AsciiStrToLower(TrimName(name)); }

FieldWriter::FieldWriter(std::string_view normal_name, size_t column)
    : label_(absl::StrCat(Varint(normal_name.size()), normal_name)),
      label_size_(label_.size()),
      name_size_(normal_name.size()),
      column_(column) {
  label_.resize(label_size_ + kShortBytes);
}

char* FieldWriter::MakeRoomForLength(char* length, size_t size) {
  const std::string varint = Varint(size + 1);
  std::memmove(length + varint.size(), length + 1, size);
  return length + varint.copy(length, varint.size()) + size;
}

absl::StatusOr<std::vector<FieldWriter>> LayOutRecord(std::span<const std::string> names) {
  if (names.empty()) return absl::InvalidArgumentError("a record needs at least one column");
  std::vector<FieldWriter> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) {
    if (fields.emplace_back(NormalizeName(name), fields.size()).name().empty()) {
      return absl::InvalidArgumentError(absl::StrCat("column ", fields.size(), " has no name"));
    }
  }
  std::ranges::sort(fields, {}, &FieldWriter::name);
  const auto repeated = std::ranges::adjacent_find(fields, {}, &FieldWriter::name);
  if (repeated != fields.end()) {
    return absl::InvalidArgumentError(
        absl::StrCat("two columns are named ", Quoted(repeated->name()),
                     " (letter case and the spaces around a name do not count)"));
  }
  return fields;
}

std::optional<std::string_view> ValueIn(std::string_view field) {
  const char* at = field.data();
  const uint64_t name_size = ReadVarint(at);
  at += name_size;
  const uint64_t size = ReadVarint(at);
  if (size == 0) return std::nullopt;
  return std::string_view(at, size - 1);
}

Cells CellsOf(std::string_view record) {
  Cells cells;
  while (!record.empty()) cells.push_back(ValueIn(TakeField(record)));
  return cells;
}

void AppendCell(std::optional<std::string_view> value, std::string& cells) {
  std::array<char, 1 + kMaxVarintBytes> head = {};
  cells.append(head.data(), WriteVarint(value ? value->size() + 1 : 0, &head[1]));
  if (value) cells += *value;
}

bool IsRecord(std::string_view bytes, size_t fields) {
  // A name and a value alternate.
  for (size_t part = 0; part < 2 * fields; ++part) {
    const std::string_view start = bytes.substr(0, kMaxVarintBytes - 1);
    if (std::ranges::all_of(start, [](char byte) { return (byte & 0x80) != 0; })) return false;
    const char* at = bytes.data();
    uint64_t size = ReadVarint(at);
    if (part % 2 == 1 && size != 0) --size;
    bytes.remove_prefix(at - bytes.data());
    if (size > bytes.size()) return false;
    bytes.remove_prefix(size);
  }
  return bytes.empty();
}

}  // namespace curvesum::record
