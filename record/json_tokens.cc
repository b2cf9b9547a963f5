#include "curvesum/record/json_tokens.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/record/hex.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

// Takes each of `from` to its partner, and any other byte to 0.
constexpr std::array<char, 256> Translation(std::string_view from, std::string_view to) {
  std::array<char, 256> table = {};
  for (size_t i = 0; i < from.size(); ++i) table[static_cast<uint8_t>(from[i])] = to[i];
  return table;
}

// The characters that have a short escape, and the letters of those escapes. A spelling does not
// use the first.
constexpr std::string_view kEscaped = "/\"\\\b\f\n\r\t";
constexpr std::string_view kLetters = "/\"\\bfnrt";
constexpr std::array<char, 256> kByteOfLetter = Translation(kLetters, kEscaped);
constexpr std::array<char, 256> kLetterOfByte = Translation(kEscaped.substr(1), kLetters.substr(1));

// The value of \uXXXX, or -1.
int32_t CodeUnitAt(const char* text) {
  const auto digit = [text](int at) -> int32_t { return HexDigitValue(text[at]); };
  if (text[0] != '\\' || text[1] != 'u' ||
      (digit(2) | digit(3) | digit(4) | digit(5)) == kNoHexDigit)
    return -1;
  return digit(2) << 12 | digit(3) << 8 | digit(4) << 4 | digit(5);
}

}  // namespace

Escape EscapeAt(const char* text) {
  if (const char byte = kByteOfLetter[static_cast<uint8_t>(text[1])]; text[0] == '\\' && byte != 0)
    return {byte, 2};
  const int32_t code = CodeUnitAt(text);
  if (code < 0 || code >> 10 == 0xdc00 >> 10) return {};
  if (code >> 10 != 0xd800 >> 10) return {code, kLongestEscape};
  const int32_t low = CodeUnitAt(text + kLongestEscape);
  if (low >> 10 != 0xdc00 >> 10) return {};
  return {0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)), 2 * kLongestEscape};
}

char* WriteUtf8(int32_t code, char* out) {
  const auto write = [&](int lead, int following) {
    *out++ = static_cast<char>(lead | code >> 6 * following);
    while (following-- > 0) *out++ = static_cast<char>(0x80 | (code >> 6 * following & 0x3f));
    return out;
  };
  if (code < 0x80) return write(0, 0);
  if (code < 0x800) return write(0xc0, 1);
  return code < 0x10000 ? write(0xe0, 2) : write(0xf0, 3);
}

char* SpellCharacter(int32_t code, char* out) {
  if (code >= 0x80) return WriteUtf8(code, out);
  const auto byte = static_cast<char>(code);
  if (const char letter = kLetterOfByte[code]; letter != 0)
    return Append({&letter, 1}, Append("\\", out));
  return code < 0x20 ? EncodeHex({&byte, 1}, Append("\\u00", out)) : Append({&byte, 1}, out);
}

}  // namespace curvesum::record
