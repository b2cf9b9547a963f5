// The `number` row of the table. Text stays decimal throughout: a double would round it.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/match.h"
#include "curvesum/record/clock.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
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

template <typename Float>
char* RespellAnyFloat(std::string_view text, char* out) {
  char* const end = RespellNumber(text, out);
  // A float reads back so few digits as they are.
  if (end == nullptr || end - out <= std::numeric_limits<Float>::digits10) return end;
  Float value = 0;
  const bool in_range = std::from_chars(out, end, value).ec == std::errc();
  const bool below_one = out[*out == '-' ? 1 : 0] == '0';
  return in_range || below_one ? SpellFloat(value, out) : nullptr;
}

}  // namespace

char* SpellLongInteger(uint64_t value, char* out) {
  if (value >= kEightDigits * kEightDigits)
    return std::to_chars(out, out + kSpellingRoom - 1, value).ptr;
  return WriteWord(EightDigits(value % kEightDigits), SpellInteger(value / kEightDigits, out));
}

char* SpellLongFraction(uint64_t fraction, uint64_t power, char* point) {
  if (fraction == 0) return point;
  // A leading 1 keeps the fraction's leading zeros, and then makes way for the point.
  char* out = SpellInteger(power + fraction, point);
  *point = '.';
  while (out[-1] == '0') --out;
  return out;
}

char* SpellUnusualFloat(double value, char* out) { return SpellAnyFloat(value, out); }

char* SpellFloat(float value, char* out) { return SpellAnyFloat(value, out); }

char* SpellDecimal(bool negative, std::string_view digits, int64_t exponent, char* out) {
  return Write({.negative = negative, .whole = digits, .exponent = exponent}, out);
}

char* RespellNumber(std::string_view text, char* out) {
  if (const std::string_view plain = PlainNumber(text); !plain.empty()) return Append(plain, out);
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

char* RespellNumber(std::string_view text, char* out, Digits digits) {
  char* const end = RespellNumber(text, out);
  if (end == nullptr) return nullptr;
  TextCursor cursor({out, end});
  const bool negative = cursor.TakeSign();
  std::string whole = "0" + std::string(cursor.TakeDigits());
  if (!cursor.Take('.')) return end;
  std::string fraction(cursor.rest());
  if (Shorten(fraction, digits)) Increment(whole);
  return Write({negative, whole, fraction}, out);
}

char* RespellFloat32(std::string_view text, char* out) { return RespellAnyFloat<float>(text, out); }

char* RespellFloat64(std::string_view text, char* out) {
  return RespellAnyFloat<double>(text, out);
}

}  // namespace curvesum::record
