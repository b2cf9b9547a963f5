#include "curvesum/hash/internal/record_layout.h"

#include <algorithm>
#include <array>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace curvesum::internal {
namespace {

std::string Varint(uint64_t value) {
  std::array<char, kMaxVarintBytes> bytes{};
  return {bytes.data(), WriteVarint(value, bytes.data())};
}

uint64_t ReadVarint(const char*& in) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*in++);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

}  // namespace

std::string NormalizeName(std::string_view name) {
  name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
  return absl::AsciiStrToLower(name.substr(0, name.find_last_not_of(' ') + 1));
}

FieldWriter::FieldWriter(std::string_view normal_name, size_t column)
    : label_(absl::StrCat(Varint(normal_name.size()), normal_name)),
      label_size_(label_.size()),
      name_size_(normal_name.size()),
      column_(column) {
  label_.resize(std::max(label_size_, kShortLabel));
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
        absl::StrCat("two columns are named '", repeated->name(),
                     "' (letter case and the spaces around a name do not count)"));
  }
  return fields;
}

std::string_view TakeField(std::string_view& record) {
  const char* end = record.data();
  const uint64_t name_size = ReadVarint(end);
  end += name_size;
  const uint64_t value_size = std::max<uint64_t>(ReadVarint(end), 1) - 1;
  const std::string_view field(record.data(), end + value_size);
  record.remove_prefix(field.size());
  return field;
}

}  // namespace curvesum::internal
