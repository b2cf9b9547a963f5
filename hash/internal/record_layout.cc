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

}  // namespace curvesum::internal
