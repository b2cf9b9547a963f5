// The `date` and `timestamp` rows of the table, in the proleptic Gregorian calendar.

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "curvesum/record/clock.h"
#include "curvesum/record/decimal.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

using std::chrono::sys_days;
using std::chrono::year;
using std::chrono::year_month_day;

// std::chrono has years of only 16 bits, but the calendar repeats.
constexpr int64_t kCycleYears = 400;
constexpr int64_t kCycleDays = 146'097;
constexpr int64_t kLastYear = 9'999'999;

char* RespellEndOfTime(std::string_view text, char* out) {
  TextCursor cursor(text);
  const bool past = cursor.TakeSign();
  return absl::EqualsIgnoreCase(cursor.rest(), "infinity") ? Append(SpellEndOfTime(past), out)
                                                           : nullptr;
}

// In days from 1970. PostgreSQL writes BC at the end of the whole text, and DuckDB after the date.
std::optional<int64_t> TakeDate(TextCursor& text) {
  std::string_view whole = text.rest();
  bool before_christ = absl::ConsumeSuffix(&whole, " BC");
  text = TextCursor(whole);
  const bool negative = text.TakeSign();
  std::optional<int64_t> y = text.TakeInteger(4, 7);
  const char dash = text.rest().starts_with('/') ? '/' : '-';
  const std::optional<int> m = text.Take(dash) ? text.TakeNumber(2, 12) : std::nullopt;
  const std::optional<int> d = text.Take(dash) ? text.TakeNumber(2, 31) : std::nullopt;
  before_christ = before_christ || text.Take(" (BC)");
  if (!y || !m || !d || (before_christ && (negative || *y == 0))) return std::nullopt;
  if (negative || before_christ) y = (before_christ ? 1 : 0) - *y;
  const year_month_day date = year(static_cast<int>(*y % kCycleYears)) / *m / *d;
  if (!date.ok()) return std::nullopt;
  return sys_days(date).time_since_epoch().count() + *y / kCycleYears * kCycleDays;
}

// In seconds east of UTC. PostgreSQL gives the seconds too, for dates before standard time zones.
std::optional<int> TakeOffset(TextCursor& text) {
  if (text.rest().empty() || text.Take('Z') || text.Take('z')) return 0;
  // BigQuery writes " UTC", and Snowflake " +0100".
  if (text.Take(' ') && (text.Take("UTC") || text.Take('Z'))) return 0;
  const bool west = text.Take('-');
  const std::optional<int> hours = west || text.Take('+') ? text.TakeNumber(2, 23) : std::nullopt;
  if (!hours) return std::nullopt;
  int offset = 3600 * *hours;
  const bool colons = text.rest().starts_with(':');
  for (const int unit : {60, 1}) {
    if (text.rest().empty()) break;
    const std::optional<int> part =
        text.Take(':') == colons ? text.TakeNumber(2, 59) : std::nullopt;
    if (!part) return std::nullopt;
    offset += unit * *part;
  }
  return west ? -offset : offset;
}

struct Parts {
  int64_t seconds() const { return days * kSecondsPerDay + (3600 * hours + after_hours - offset); }

  int64_t days;
  int hours = 0;
  int after_hours = 0;  // In seconds.
  std::string_view fraction = {};
  bool has_offset = false;
  int offset = 0;
};

__attribute__((always_inline)) inline std::optional<Parts> PartsOf(std::string_view text) {
  TextCursor cursor(text);
  const std::optional<int64_t> days = TakeDate(cursor);
  if (!days) return std::nullopt;
  // pandas leaves the time out of a column in which all are midnight.
  if (cursor.rest().empty()) return Parts{*days};
  if (!cursor.Take(' ') && !cursor.Take('T') && !cursor.Take('t')) return std::nullopt;
  std::string_view fraction;
  const std::optional<int> hours = cursor.TakeNumber(2, 23);
  const std::optional<int> rest = TakeAfterHours(cursor, fraction);
  const bool has_offset = !cursor.rest().empty();
  const std::optional<int> offset = TakeOffset(cursor);
  if (!hours || !rest || !offset || !cursor.rest().empty()) return std::nullopt;
  return Parts{*days, *hours, *rest, fraction, has_offset, *offset};
}

}  // namespace

char* SpellAnyDate(int64_t days, char* out) {
  const int64_t cycles = days > -kCycleDays && days < kCycleDays ? 0 : days / kCycleDays;
  const year_month_day date = sys_days(std::chrono::days(days - cycles * kCycleDays));
  const int64_t y = static_cast<int>(date.year()) + cycles * kCycleYears;
  if (std::abs(y) > kLastYear) return nullptr;
  if (y < 0) *out++ = '-';
  out = std::abs(y) <= 9999 ? WriteDigits<4>(std::abs(y), out) : SpellInteger(std::abs(y), out);
  out = WriteTwoDigits('-', static_cast<unsigned>(date.month()), out);
  return WriteTwoDigits('-', static_cast<unsigned>(date.day()), out);
}

char* WriteTimestamp(int64_t seconds, std::string_view fraction, char* out) {
  const int64_t remainder = seconds % kSecondsPerDay;
  out = SpellDate(seconds / kSecondsPerDay - (remainder < 0 ? 1 : 0), out);
  if (out == nullptr) return nullptr;
  const auto time = static_cast<unsigned>(remainder < 0 ? remainder + kSecondsPerDay : remainder);
  return WriteAfterHours(time % 3600, fraction, WriteTwoDigits(' ', time / 3600, out));
}

char* SpellAnyTimestamp(int64_t seconds, uint32_t nanoseconds, char* out) {
  std::array<char, 10> room{};
  return WriteTimestamp(seconds, FractionOf(nanoseconds, room), out);
}

char* RespellDate(std::string_view text, char* out) {
  TextCursor cursor(text);
  const std::optional<int64_t> days = TakeDate(cursor);
  if (!days) return RespellEndOfTime(text, out);
  if (!cursor.rest().empty()) return nullptr;
  return text.size() == 10 && text[4] == '-' ? Append(text, out) : SpellDate(*days, out);
}

std::optional<WrittenTimestamp> ReadTimestamp(std::string_view text) {
  const std::optional<Parts> parts = PartsOf(text);
  if (!parts) return std::nullopt;
  return WrittenTimestamp{parts->seconds(), parts->fraction, parts->has_offset};
}

char* RespellTimestamp(std::string_view text, char* out, std::optional<Digits> digits) {
  const std::optional<Parts> parts = PartsOf(text);
  if (!parts) return RespellEndOfTime(text, out);
  constexpr size_t kDateBytes = 10;
  if (!digits && parts->offset == 0 && text.size() > kDateBytes + 3 && text[4] == '-' &&
      text[kDateBytes + 3] == ':' && !text.ends_with(" BC")) {
    // The date is spelled already, which saves the way back from its number.
    std::memcpy(out, text.data(), kDateBytes);
    return WriteAfterHours(parts->after_hours, parts->fraction,
                           WriteTwoDigits(' ', parts->hours, out + kDateBytes));
  }
  if (!digits) return WriteTimestamp(parts->seconds(), parts->fraction, out);
  std::string kept(parts->fraction);
  const bool carry = Shorten(kept, *digits);
  return WriteTimestamp(parts->seconds() + (carry ? 1 : 0), kept, out);
}

char* RespellEpoch(ValueType type, std::string_view text, char* out) {
  TextCursor cursor(text);
  Decimal number = {.negative = cursor.TakeSign()};
  if (!TakeDecimal(cursor, number) || !cursor.rest().empty()) return nullptr;
  number.exponent -= 3 * (static_cast<int64_t>(type) - static_cast<int>(ValueType::kEpochSeconds));
  TextCursor spelled({out, SpellDecimal(number, out)});
  const bool negative = spelled.Take('-');
  const std::optional<int64_t> whole = spelled.TakeInteger(1, 18);
  if (!whole) return nullptr;
  std::string fraction(spelled.Take('.') ? spelled.rest() : "");
  if (!negative || fraction.empty())
    return WriteTimestamp(negative ? -*whole : *whole, fraction, out);
  // A fraction counts up from the second before.
  for (char& digit : fraction) digit = static_cast<char>('9' - digit + '0');
  Increment(fraction);
  return WriteTimestamp(-*whole - 1, fraction, out);
}

}  // namespace curvesum::record
