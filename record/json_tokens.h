// The strings, numbers and words of JSON. A text that is given by its start alone must have
// kShortBytes that can be read.

#ifndef CURVESUM_RECORD_JSON_TOKENS_H_
#define CURVESUM_RECORD_JSON_TOKENS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "curvesum/base/text_vector.h"
#include "curvesum/record/short_values.h"

namespace curvesum::record {

// How many bytes at the start stand for themselves in a string.
inline size_t PlainBytesOf(TextVector bytes) {
  return std::countr_zero(TopBits((bytes == '"') | (bytes == '\\') | (bytes < 0x20)) |
                          1U << sizeof bytes);
}

// The same, after it has copied the whole vector.
inline size_t CopyPlainBytes(TextVector bytes, char* out) {
  std::memcpy(out, &bytes, sizeof bytes);
  return PlainBytesOf(bytes);
}

inline constexpr size_t kLongestEscape = 6;

// A character that is written as an escape, or as a pair of them.
struct Escape {
  int32_t code = 0;
  uint32_t size = 0;  // 0 if it is malformed, or half of a surrogate pair.
};
Escape EscapeAt(const char* text);

char* WriteUtf8(int32_t code, char* out);

// Writes a character as the spelling of a string has it, which no escape of it is shorter than.
char* SpellCharacter(int32_t code, char* out);

// A token whose spelling is its first `kept` bytes.
struct UsualToken {
  size_t size;
  size_t kept;
};

// `null`, `true`, `false`, or a short number with no exponent. For any other text `kept` is 0.
__attribute__((always_inline)) inline UsualToken UsualTokenAt(const char* text) {
  if (text[0] >= 'a') {
    const auto is = [text](std::string_view word) {
      return word.size() & MaskIf(std::memcmp(text, word.data(), word.size()) == 0);
    };
    const size_t size = is("null") | is("true") | is("false");
    return {size, size};
  }
  const TextVector first = LoadText(text);
  const auto in_number = [](TextVector bytes) {
    return TopBits((bytes - '-' <= '9' - '-') | ((bytes | 0x20) == 'e'));
  };
  size_t size = std::countr_one(in_number(first));
  const size_t digits = std::countr_one(TopBits(first - '0' <= 9));
  if (size == digits && size < sizeof first && text[0] != '0') return {size, size};
  if (size == sizeof first) size += std::countr_one(in_number(LoadText(text + sizeof first)));
  return {size, size < kShortBytes ? short_values::Number(text, size) : 0};
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_JSON_TOKENS_H_
