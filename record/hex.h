#ifndef CURVESUM_RECORD_HEX_H_
#define CURVESUM_RECORD_HEX_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace curvesum::record {

inline constexpr uint8_t kNoHexDigit = 0xff;

// The value of a hex digit in either case, or kNoHexDigit.
inline uint8_t HexDigitValue(char digit) {
  static constexpr std::array<uint8_t, 256> kValues = [] {
    std::array<uint8_t, 256> values{};
    values.fill(kNoHexDigit);
    for (uint8_t i = 0; i < 16; ++i) {
      values[static_cast<uint8_t>("0123456789abcdef"[i])] = i;
      values[static_cast<uint8_t>("0123456789ABCDEF"[i])] = i;
    }
    return values;
  }();
  return kValues[static_cast<uint8_t>(digit)];
}

// In lower case. Returns the end of the digits.
inline char* EncodeHex(std::string_view bytes, char* out) {
  for (const char byte : bytes) {
    *out++ = "0123456789abcdef"[static_cast<uint8_t>(byte) >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
  }
  return out;
}

// Decodes pairs of hex digits for as long as there are any, and returns how many digits that was.
// `out` may be text.data().
inline size_t DecodeHexPairs(std::string_view text, char* out) {
  size_t at = 0;
  for (; at + 1 < text.size(); at += 2) {
    const uint8_t high = HexDigitValue(text[at]);
    const uint8_t low = HexDigitValue(text[at + 1]);
    if ((high | low) == kNoHexDigit) break;
    out[at / 2] = static_cast<char>(high << 4 | low);
  }
  return at;
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_HEX_H_
