// The spellings of spelling.h for numbers and dates that come as machine values. They are inline,
// and have few branches, because a table has millions.

#ifndef CURVESUM_RECORD_SPELL_DIGITS_H_
#define CURVESUM_RECORD_SPELL_DIGITS_H_

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace curvesum::record {

// Room for any integer, float, date or timestamp. The longest is a double near 1e-308.
inline constexpr size_t kSpellingRoom = 352;

inline constexpr int kMaxScale = 18;

// Each power from 0 to kLast.
template <uint64_t kBase, int kLast>
constexpr std::array<uint64_t, kLast + 1> PowersOf() {
  std::array<uint64_t, kLast + 1> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = kBase * powers[i - 1];
  return powers;
}

inline constexpr auto kPowersOfTen = PowersOf<10, kMaxScale>();

// Writes a point and the digits of fraction / 10^scale, which is below 1, unless it is 0.
inline constexpr int kMaxFractionDigits = 27;
char* SpellLongFraction(uint64_t fraction, int scale, char* point);

// What the inline functions leave to others.
char* SpellLongInteger(uint64_t value, char* out);
char* SpellUnusualFloat(double value, char* out);
char* SpellAnyDate(int64_t days, char* out);
char* SpellAnyTimestamp(int64_t seconds, uint32_t nanoseconds, char* out);

static_assert(std::endian::native == std::endian::little);

// The digits of each number below 10,000, one to a byte, with the first in the lowest.
extern const std::array<uint32_t, 10'000> kFourDigits;

inline constexpr uint64_t kEightDigits = 100'000'000;

// The same for a value below that.
inline uint64_t EightDigits(uint32_t value) {
  return kFourDigits[value / 10'000] | uint64_t{kFourDigits[value % 10'000]} << 32;
}

// Writes all eight, as text. `marks` can make a 0 into another character.
inline char* WriteWord(uint64_t digits, char* out, uint64_t marks = 0) {
  digits ^= 0x3030303030303030 ^ marks;
  std::memcpy(out, &digits, sizeof digits);
  return out + sizeof digits;
}

// Writes the first `count` of them, without the zeros before the last.
inline char* WriteWhole(uint64_t digits, int count, char* out) {
  const int zero_bits = std::countr_zero(digits | uint64_t{1} << 8 * (count - 1)) & 56;
  WriteWord(digits >> zero_bits, out);
  return out + count - zero_bits / 8;
}

// Writes a point and the digits up to the last that is not 0, if there is one. There are at most 7.
inline char* WriteFraction(uint64_t digits, char* out) {
  WriteWord(digits << 8, out, '0' ^ '.');
  return out + (std::bit_width(digits << 9 | 1) + 6) / 8;
}

// Writes the sign of `value`, and returns its size.
inline uint64_t WriteSign(int64_t value, char*& out) {
  *out = '-';
  out += static_cast<uint64_t>(value) >> 63;
  return value < 0 ? 0 - static_cast<uint64_t>(value) : value;
}

inline char* SpellInteger(uint64_t value, char* out) {
  return value < kEightDigits ? WriteWhole(EightDigits(value), 8, out)
                              : SpellLongInteger(value, out);
}

inline char* SpellInteger(int64_t value, char* out) {
  const uint64_t size = WriteSign(value, out);
  return SpellInteger(size, out);
}

// value / 10^scale, for a scale from 0 to kMaxScale.
__attribute__((always_inline)) inline char* SpellScaled(int64_t value, int scale, char* out) {
  const uint64_t size = WriteSign(value, out);
  const auto last = [scale](uint64_t digits) { return digits >> 8 >> 8 * (7 - scale); };
  // Where the scale is a constant, a division costs less than a branch on the size.
  if (!__builtin_constant_p(scale) && size < kEightDigits && scale < 8) {
    const uint64_t digits = EightDigits(size);
    return WriteFraction(last(digits), WriteWhole(digits, 8 - scale, out));
  }
  const uint64_t power = kPowersOfTen[scale];
  char* const point = SpellInteger(size / power, out);
  return scale < 8 ? WriteFraction(last(EightDigits(size % power)), point)
                   : SpellLongFraction(size % power, scale, point);
}

// The shortest digits that read back as the same value of the argument's own type.
char* SpellFloat(float value, char* out);

// No two decimals of at most 15 digits read as the same double. So if one with six places does,
// which is common and quick to try, it has the shortest digits.
inline char* SpellFloat(double value, char* out) {
  if (std::abs(value) < 1e9) {
    const auto millionths = static_cast<int64_t>(value * 1e6 + std::copysign(0.5, value));
    if (static_cast<double>(millionths) / 1e6 == value) return SpellScaled(millionths, 6, out);
  }
  return SpellUnusualFloat(value, out);
}

// From 1 March 1900 to February 2100 every fourth year is a leap year.
inline constexpr uint64_t kUsualDaysBefore1970 = 25'508;
inline constexpr uint64_t kUsualDays = 200 * 1461 / 4 - 1;

// For each day of a year that starts in March: -MM-DD, and then 1 if that is in the next year.
extern const std::array<std::array<char, 8>, 366> kDaysFromMarch;

// Requires day < kUsualDays.
inline char* WriteUsualDate(uint32_t day, char* out) {
  const std::array<char, 8>& rest = kDaysFromMarch[(4 * day + 3) % 1461 / 4];
  WriteWord(kFourDigits[1900 + (4 * day + 3) / 1461 + rest[6]], out);
  std::memcpy(out + 4, rest.data(), rest.size());
  return out + 10;
}

// Both count from 1970-01-01 UTC, and return null if the year has more than seven digits.
inline char* SpellDate(int64_t days, char* out) {
  const uint64_t day = static_cast<uint64_t>(days) + kUsualDaysBefore1970;
  return day < kUsualDays ? WriteUsualDate(day, out) : SpellAnyDate(days, out);
}

// `nanoseconds` is added to `seconds` and must be less than 10^9.
inline char* SpellTimestamp(int64_t seconds, uint32_t nanoseconds, char* out) {
  constexpr uint64_t kDay = 86'400;
  const uint64_t second = static_cast<uint64_t>(seconds) + kUsualDaysBefore1970 * kDay;
  if (second >= kUsualDays * kDay || nanoseconds % 1000 != 0)
    return SpellAnyTimestamp(seconds, nanoseconds, out);
  out = WriteUsualDate(second / kDay, out);
  *out = ' ';
  const uint32_t time = second % kDay;
  // HH0MM0SS
  const uint32_t clock = time + time / 60 * (1000 - 60) + time / 3600 * (1'000'000 - 60'000);
  out = WriteWord(EightDigits(clock), out + 1, uint64_t{'0' ^ ':'} * 0x010000010000);
  return nanoseconds == 0 ? out : WriteFraction(EightDigits(nanoseconds / 1000) >> 16, out);
}

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_SPELL_DIGITS_H_
