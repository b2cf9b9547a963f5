// The bytes of a record, for many rows with the same columns: section 6 of docs/spec.md.

#ifndef CURVESUM_HASH_INTERNAL_RECORD_LAYOUT_H_
#define CURVESUM_HASH_INTERNAL_RECORD_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum::internal {

// `name` with its ASCII letters in lower case, and without the spaces around it.
std::string NormalizeName(std::string_view name);

inline constexpr size_t kMaxVarintBytes = 10;

inline char* WriteVarint(uint64_t value, char* out) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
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
  // A copy of fixed size is one move, where a call to memcpy would cost more than the field.
  static constexpr size_t kShortLabel = 16;

  char* WriteLabel(char* out) const {
    std::memcpy(out, label_.data(), kShortLabel);
    if (label_size_ > kShortLabel) std::memcpy(out, label_.data(), label_size_);
    return out + label_size_;
  }

  static char* MakeRoomForLength(char* length, size_t size);

  std::string label_;  // The name's length and the name, padded to at least kShortLabel bytes.
  size_t label_size_;
  size_t name_size_;
  size_t column_;
};

// The fields in the order in which a record holds them. Fails if there is no name, or if one is
// empty or repeated once normalised.
absl::StatusOr<std::vector<FieldWriter>> LayOutRecord(std::span<const std::string> names);

// Takes the first field off `record`, which must be well formed and not empty.
std::string_view TakeField(std::string_view& record);

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_RECORD_LAYOUT_H_
