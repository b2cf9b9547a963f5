#include "curvesum/cli/input/hex.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace curvesum::cli {
namespace {

constexpr uint8_t kNoDigit = 0xff;

constexpr std::array<uint8_t, 256> kDigitValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kNoDigit);
  for (uint8_t i = 0; i < 16; ++i) {
    values[static_cast<uint8_t>("0123456789abcdef"[i])] = i;
    values[static_cast<uint8_t>("0123456789ABCDEF"[i])] = i;
  }
  return values;
}();

uint8_t DigitValue(char digit) { return kDigitValues[static_cast<uint8_t>(digit)]; }

}  // namespace

absl::StatusOr<std::string_view> DecodeHexInPlace(std::span<char> text) {
  size_t at = 0;
  for (; at + 1 < text.size(); at += 2) {
    const uint8_t high = DigitValue(text[at]);
    const uint8_t low = DigitValue(text[at + 1]);
    if ((high | low) == kNoDigit) break;
    text[at / 2] = static_cast<char>(high << 4 | low);
  }
  if (at == text.size()) return std::string_view(text.data(), at / 2);

  if (DigitValue(text[at]) != kNoDigit) ++at;
  if (at == text.size()) return absl::InvalidArgumentError("odd number of hex digits");
  return absl::InvalidArgumentError(absl::StrCat("'", absl::CHexEscape({&text[at], 1}),
                                                 "' in column ", at + 1, " is not a hex digit"));
}

}  // namespace curvesum::cli
