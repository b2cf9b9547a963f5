// The `number` row of the table. Text stays decimal throughout: a double would round it.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "absl/strings/match.h"
#include "curvesum/base/text_vector.h"
#include "curvesum/record/decimal.h"
#include "curvesum/record/short_values.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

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

}  // namespace

char* SpellDecimal(const Decimal& number, char* out) {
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
  char* const digits = out;
  const bool inner_point = point > 0 && point < count;
  out = Append(low, Append(high, digits + (inner_point ? 1 : 0)));
  if (inner_point) *std::shift_left(digits, digits + point + 1, 1) = '.';
  return std::fill_n(out, std::max<int64_t>(point - count, 0), '0');
}

char* SpellLongInteger(uint64_t value, char* out) {
  if (value >= kEightDigits * kEightDigits)
    return std::to_chars(out, out + kSpellingRoom - 1, value).ptr;
  return WriteWord(EightDigits(value % kEightDigits), SpellInteger(value / kEightDigits, out));
}

char* SpellLongFraction(uint64_t fraction, int scale, char* point) {
  if (fraction == 0) return point;
  *point = '.';
  char* out = point + 1;
  for (; scale > 24; --scale) *out++ = '0';
  // There are two words of digits, after up to eight more.
  const int more = std::max(scale - 16, 0);
  fraction *= kPowersOfTen[16 + more - scale];
  const uint64_t first =
      EightDigits(fraction / kEightDigits / kEightDigits) >> (64 - 8 * more) % 64;
  const uint64_t second = EightDigits(fraction / kEightDigits % kEightDigits);
  const uint64_t third = EightDigits(fraction % kEightDigits);
  WriteWord(first, out);
  WriteWord(third, WriteWord(second, out + more));
  const auto used = [](uint64_t digits) { return (std::bit_width(digits) + 7) / 8; };
  if (third != 0) return out + more + 8 + used(third);
  return second != 0 ? out + more + used(second) : out + used(first);
}

char* SpellDecimal(bool negative, std::string_view digits, int64_t exponent, char* out) {
  return SpellDecimal({.negative = negative, .whole = digits, .exponent = exponent}, out);
}

char* RespellNumber(std::string_view text, char* out) {
  const PaddedText padded(text);
  const char* const start = padded.From(text.data());
  if (const size_t plain = short_values::Number(start, text.size()); plain != 0) {
    std::memcpy(out, start, kShortBytes);
    return out + plain;
  }
  TextCursor cursor(text);
  const bool negative = cursor.TakeSign();
  const std::string_view word = cursor.rest();
  if (Decimal number = {.negative = negative}; TakeDecimal(cursor, number) && cursor.rest().empty())
    return SpellDecimal(number, out);
  if (absl::EqualsIgnoreCase(word, "nan")) return Append(kNotANumber, out);
  if (absl::EqualsIgnoreCase(word, "inf") || absl::EqualsIgnoreCase(word, "infinity")) {
    return Append(SpellInfinity(negative), out);
  }
  return nullptr;
}

char* RespellNumber(std::string_view text, char* out, Digits digits) {
  char* const end = RespellNumber(text, out);
  if (end == nullptr) return nullptr;
  char* const point = std::find(out, end, '.');
  if (end - point <= int64_t{digits.places} + 1) return end;
  const bool negative = *out == '-';
  char* const first = out + (negative ? 1 : 0);
  char* stop = point + 1 + digits.places;
  if (digits.round && *stop >= '5') {
    char* digit = stop;
    while (digit != first && (digit[-1] == '9' || digit[-1] == '.')) {
      if (*--digit == '9') *digit = '0';
    }
    if (digit == first) {
      *first = '1';
      return Append("0", point);
    }
    ++digit[-1];
  }
  while (stop[-1] == '0') --stop;
  if (stop == point + 1) --stop;
  return negative && stop == first + 1 && *first == '0' ? Append("0", out) : stop;
}

}  // namespace curvesum::record
