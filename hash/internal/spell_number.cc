// The `number` row of the table. Text stays decimal throughout: a double would round it.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "curvesum/hash/internal/spelling.h"
#include "curvesum/hash/internal/text_cursor.h"

namespace curvesum::internal {
namespace {

constexpr std::string_view kNotANumber = "NaN";

std::string_view Infinity(bool negative) { return negative ? "-Infinity" : "Infinity"; }

// The number whole.fraction * 10^exponent.
struct Decimal {
  bool negative = false;
  std::string_view whole = {};
  std::string_view fraction = {};
  int64_t exponent = 0;
};

// Both return how many zeros they dropped.
int64_t DropLeadingZeros(std::string_view& digits) {
  const size_t count = std::min(digits.find_first_not_of('0'), digits.size());
  digits.remove_prefix(count);
  return static_cast<int64_t>(count);
}

int64_t DropTrailingZeros(std::string_view& digits) {
  const size_t count = digits.size() - (digits.find_last_not_of('0') + 1);
  digits.remove_suffix(count);
  return static_cast<int64_t>(count);
}

char* Write(const Decimal& number, char* out) {
  // Reduce it to the digits of `high` and `low`, with no zero at either end, of which `point` stand
  // before the decimal point. `point` may lie beyond them on either side.
  std::string_view high = number.whole;
  std::string_view low = number.fraction;
  DropLeadingZeros(high);
  DropTrailingZeros(low);
  int64_t point = std::ssize(high) + number.exponent;
  if (high.empty()) point -= DropLeadingZeros(low);
  if (low.empty()) DropTrailingZeros(high);
  const int64_t count = std::ssize(high) + std::ssize(low);
  if (count == 0) return Append("0", out);

  if (number.negative) *out++ = '-';
  if (point <= 0) out = std::fill_n(Append("0.", out), -point, '0');
  int64_t written = 0;
  for (const std::string_view part : {high, low}) {
    for (const char digit : part) {
      *out++ = digit;
      if (++written == point && point < count) *out++ = '.';
    }
  }
  return std::fill_n(out, std::max<int64_t>(point - count, 0), '0');
}

// Reads what follows the sign.
std::optional<Decimal> ReadDecimal(bool negative, TextCursor text) {
  Decimal number = {.negative = negative, .whole = text.TakeDigits()};
  if (text.Take('.')) number.fraction = text.TakeDigits();
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (text.Take('e') || text.Take('E')) {
    const bool below_one = text.TakeSign();
    const std::string_view digits = text.TakeDigits();
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) {
      number.exponent = 10 * number.exponent + (digit - '0');
      if (number.exponent > kMaxExponent) return std::nullopt;
    }
    if (below_one) number.exponent = -number.exponent;
  }
  if (!text.rest().empty()) return std::nullopt;
  return number;
}

template <typename Float>
char* SpellAnyFloat(Float value, char* out) {
  if (std::isnan(value)) return Append(kNotANumber, out);
  if (std::isinf(value)) return Append(Infinity(value < 0), out);
  // The fixed form will not do: it gives every digit of a large value, not the shortest.
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  return RespellNumber({text.data(), end}, out);
}

}  // namespace

char* SpellInteger(int64_t value, char* out) {
  return std::to_chars(out, out + kSpellingRoom, value).ptr;
}

char* SpellInteger(uint64_t value, char* out) {
  return std::to_chars(out, out + kSpellingRoom, value).ptr;
}

char* SpellScaled(int64_t value, int scale, char* out) {
  static constexpr auto kPowers = [] {
    std::array<uint64_t, kMaxScale + 1> powers = {1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  if (value < 0) *out++ = '-';
  const uint64_t size = value < 0 ? 0 - static_cast<uint64_t>(value) : value;
  char* const point = SpellInteger(size / kPowers[scale], out);
  const uint64_t fraction = size % kPowers[scale];
  if (fraction == 0) return point;
  // A leading 1 keeps the fraction's leading zeros, and then makes way for the point.
  out = SpellInteger(kPowers[scale] + fraction, point);
  *point = '.';
  while (out[-1] == '0') --out;
  return out;
}

// No two decimals of at most 15 digits read as the same double. So if one with six places does,
// which is common and quick to try, it has the shortest digits.
char* SpellFloat(double value, char* out) {
  if (std::abs(value) < 1e9) {
    const auto millionths = static_cast<int64_t>(value * 1e6 + std::copysign(0.5, value));
    if (static_cast<double>(millionths) / 1e6 == value) return SpellScaled(millionths, 6, out);
  }
  return SpellAnyFloat(value, out);
}

char* SpellFloat(float value, char* out) { return SpellAnyFloat(value, out); }

char* SpellDecimal(bool negative, std::string_view digits, int64_t exponent, char* out) {
  return Write({.negative = negative, .whole = digits, .exponent = exponent}, out);
}

char* RespellNumber(std::string_view text, char* out) {
  TextCursor cursor(text);
  const bool negative = cursor.TakeSign();
  if (const std::optional<Decimal> number = ReadDecimal(negative, cursor)) {
    return Write(*number, out);
  }
  const std::string_view word = cursor.rest();
  if (absl::EqualsIgnoreCase(word, "nan")) return Append(kNotANumber, out);
  if (absl::EqualsIgnoreCase(word, "inf") || absl::EqualsIgnoreCase(word, "infinity")) {
    return Append(Infinity(negative), out);
  }
  return nullptr;
}

}  // namespace curvesum::internal
