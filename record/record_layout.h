// The bytes of a record, for many rows with the same columns: section 6 of docs/spec.md.

#ifndef CURVESUM_RECORD_RECORD_LAYOUT_H_
#define CURVESUM_RECORD_RECORD_LAYOUT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/record/short_values.h"

namespace curvesum::record {

// `name` without the spaces around it.
std::string_view TrimName(std::string_view name);

// The same, with its ASCII letters in lower case.
std::string NormalizeName(std::string_view name);

inline constexpr size_t kMaxVarintBytes = 10;

inline char* WriteVarint(uint64_t value, char* out) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

inline uint64_t ReadVarint(const char*& in) {
  if (static_cast<uint8_t>(*in) < 0x80) [[likely]]
    return static_cast<uint8_t>(*in++);
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(*in++);
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return value;
  }
}

// One field of a record. Each method writes the whole field at `out` and returns its end. It needs
// room for room() bytes beyond the value's length, and may scribble on them.
class FieldWriter {
 public:
  FieldWriter(std::string_view normal_name, size_t column);

  std::string_view name() const { return {&label_[label_size_ - name_size_], name_size_}; }

  // Where this field's name stood in the list given to LayOutRecord.
  size_t column() const { return column_; }

  size_t room() const { return label_.size() + kMaxVarintBytes; }

  char* WriteNull(char* out) const { return WriteVarint(0, WriteLabel(out)); }

  char* Write(std::string_view value, char* out) const {
    out = WriteHead(value.size(), out);
    return out + value.copy(out, value.size());
  }

  // Either kind, at the end of a string that it enlarges.
  void AppendTo(std::string& record, std::optional<std::string_view> value) const {
    const size_t start = record.size();
    record.resize(start + room() + (value ? value->size() : 0));
    const char* end = value ? Write(*value, &record[start]) : WriteNull(&record[start]);
    record.resize(end - record.data());
  }

  // All but the value, whose `size` bytes the caller must put at the result.
  char* WriteHead(size_t size, char* out) const { return WriteVarint(size + 1, WriteLabel(out)); }

  // For a value that `spell` writes in place, as the functions of spelling.h do, with their room.
  // Returns null if `spell` does.
  template <typename Spell>
  char* WriteSpelled(Spell spell, char* out) const {
    char* const length = WriteLabel(out);
    char* const end = spell(length + 1);
    if (end == nullptr) return nullptr;
    const size_t size = end - (length + 1);
    if (size + 1 >= 0x80) return MakeRoomForLength(length, size);
    *length = static_cast<char>(size + 1);
    return end;
  }

 private:
  friend class ShortFieldWriter;
  // A copy of fixed size is one move, where a call to memcpy would cost more than the field.
  static constexpr size_t kShortLabel = 16;

  char* WriteLabel(char* out) const {
    // Copies, which the stores cannot alias.
    const char* const label = label_.data();
    const size_t size = label_size_;
    std::memcpy(out, label, kShortLabel);
    if (size > kShortLabel) [[unlikely]]
      std::memcpy(out, label, size);
    return out + size;
  }

  static char* MakeRoomForLength(char* length, size_t size);

  std::string label_;  // The name's length and the name, and then kShortBytes of padding.
  size_t label_size_;
  size_t name_size_;
  size_t column_;
};

// Writes a field whose value is short, in moves of fixed size.
class ShortFieldWriter {
 public:
  // `field` must outlive it, and its room() is enough for any short value.
  explicit ShortFieldWriter(const FieldWriter& field)
      : label_(field.label_.data()), size_(field.label_size_) {
    std::memcpy(start_.data(), label_, start_.size());
  }

  // `value` has at most kShortBytes, and that many can be read. `null` is 1 for a NULL, whose value
  // is empty, and otherwise 0.
  char* Write(std::string_view value, size_t null, char* out) const {
    const size_t size = size_;
    std::memcpy(out, start_.data(), start_.size());
    if (size > start_.size()) [[unlikely]] {
      for (size_t at = 0; at < size; at += kShortBytes) CopyPart(at, out);
    }
    out += size;
    *out++ = static_cast<char>(value.size() + 1 - null);
    std::memcpy(out, value.data(), kShortBytes);
    return out + value.size();
  }

 private:
  void CopyPart(size_t at, char* out) const { std::memcpy(out + at, label_ + at, kShortBytes); }

  std::array<char, FieldWriter::kShortLabel> start_ = {};
  const char* label_;
  size_t size_;
};

// The fields in the order in which a record holds them. Fails if there is no name, or if one is
// empty or repeated once normalised.
absl::StatusOr<std::vector<FieldWriter>> LayOutRecord(std::span<const std::string> names);

// Takes the first field off `record`, which must be well formed and not empty.
inline std::string_view TakeField(std::string_view& record) {
  const char* end = record.data();
  const uint64_t name_size = ReadVarint(end);
  end += name_size;
  const uint64_t size_or_null = ReadVarint(end);
  const std::string_view field(record.data(), end + size_or_null - (size_or_null != 0 ? 1 : 0));
  record.remove_prefix(field.size());
  return field;
}

// The value in such a field. None for NULL.
std::optional<std::string_view> ValueIn(std::string_view field);

// The values of a record, which must be well formed.
using Cells = std::vector<std::optional<std::string_view>>;
Cells CellsOf(std::string_view record);

// Adds a field with no name, for a list of cells that CellsOf can read.
void AppendCell(std::optional<std::string_view> value, std::string& cells);

// Whether any bytes are a well-formed record of that many fields.
bool IsRecord(std::string_view bytes, size_t fields);

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_RECORD_LAYOUT_H_
