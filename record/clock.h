// The digits that times, timestamps and intervals share.

#ifndef CURVESUM_RECORD_CLOCK_H_
#define CURVESUM_RECORD_CLOCK_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {

inline constexpr int64_t kSecondsPerDay = 86400;

// Requires a value below 10^kCount, and an even count.
template <int kCount>
char* WriteDigits(uint64_t value, char* out) {
  static constexpr auto kPairs = [] {
    std::array<std::array<char, 2>, 100> pairs = {};
    for (int i = 0; i < 100; ++i)
      pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
    return pairs;
  }();
  if constexpr (kCount > 2) out = WriteDigits<kCount - 2>(value / 100, out);
  std::memcpy(out, &kPairs[kCount > 2 ? value % 100 : value], 2);
  return out + 2;
}

inline char* WriteTwoDigits(char separator, unsigned value, char* out) {
  *out = separator;
  return WriteDigits<2>(value, out + 1);
}

// The part of a time that follows its hours. `fraction` is the digits after the point.
inline char* WriteAfterHours(unsigned seconds, std::string_view fraction, char* out) {
  out = WriteTwoDigits(':', seconds / 60, out);
  out = WriteTwoDigits(':', seconds % 60, out);
  fraction = WithoutTrailing('0', fraction);
  return fraction.empty() ? out : Append(fraction, Append(".", out));
}

// The inverse: :MM, :MM:SS or :MM:SS.fraction, in whole seconds.
inline std::optional<int> TakeAfterHours(TextCursor& text, std::string_view& fraction) {
  const std::optional<int> minutes = text.Take(':') ? text.TakeNumber(2, 59) : std::nullopt;
  if (!minutes) return std::nullopt;
  if (!text.Take(':')) return 60 * *minutes;
  const std::optional<int> seconds = text.TakeNumber(2, 59);
  if (!seconds) return std::nullopt;
  if (text.Take('.') || text.Take(',')) {
    fraction = text.TakeDigits();
    if (fraction.empty()) return std::nullopt;
  }
  return 60 * *minutes + *seconds;
}

// The digits of a fraction of a second, which lie in `room`.
inline std::string_view FractionOf(uint32_t nanoseconds, std::array<char, 10>& room) {
  if (nanoseconds == 0) return {};
  return {room.data(), WriteDigits<10>(uint64_t{10} * nanoseconds, room.data())};
}

// Adds one to the last digit, and returns whether that carried out of the first.
inline bool Increment(std::string& digits) {
  for (char& digit : digits | std::views::reverse) {
    digit = digit == '9' ? '0' : static_cast<char>(digit + 1);
    if (digit != '0') return false;
  }
  return true;
}

// Keeps only some digits of a fraction, and returns whether it was rounded up to a whole one.
inline bool Shorten(std::string& fraction, Digits digits) {
  if (fraction.size() <= digits.places) return false;
  const bool up = digits.round && fraction[digits.places] >= '5';
  fraction.resize(digits.places);
  return up && Increment(fraction);
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_CLOCK_H_
