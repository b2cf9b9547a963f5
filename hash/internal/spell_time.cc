// The `date` and `timestamp` rows of the table, in the proleptic Gregorian calendar.

#include <array>
#include <chrono>
#include <cstring>
#include <optional>

#include "curvesum/hash/internal/spelling.h"
#include "curvesum/hash/internal/text_cursor.h"

namespace curvesum::internal {
namespace {

using std::chrono::sys_days;
using std::chrono::year;
using std::chrono::year_month_day;

constexpr int64_t kSecondsPerDay = 86400;
constexpr int64_t kFirstDay = sys_days(year(1) / 1 / 1).time_since_epoch().count();
constexpr int64_t kLastDay = sys_days(year(9999) / 12 / 31).time_since_epoch().count();

constexpr auto kPairs = [] {
  std::array<std::array<char, 2>, 100> pairs = {};
  for (int i = 0; i < 100; ++i)
    pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  return pairs;
}();

// Requires a value below 10^kCount, and an even count.
template <int kCount>
char* WriteDigits(uint64_t value, char* out) {
  if constexpr (kCount > 2) out = WriteDigits<kCount - 2>(value / 100, out);
  std::memcpy(out, &kPairs[kCount > 2 ? value % 100 : value], 2);
  return out + 2;
}

char* WriteTwoDigits(char separator, unsigned value, char* out) {
  *out = separator;
  return WriteDigits<2>(value, out + 1);
}

// `fraction` is the digits after the seconds' decimal point.
char* WriteTimestamp(int64_t seconds, std::string_view fraction, char* out) {
  const int64_t remainder = seconds % kSecondsPerDay;
  out = SpellDate(seconds / kSecondsPerDay - (remainder < 0 ? 1 : 0), out);
  if (out == nullptr) return nullptr;
  const auto time = static_cast<unsigned>(remainder < 0 ? remainder + kSecondsPerDay : remainder);
  out = WriteTwoDigits(' ', time / 3600, out);
  out = WriteTwoDigits(':', time / 60 % 60, out);
  out = WriteTwoDigits(':', time % 60, out);
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  return fraction.empty() ? out : Append(fraction, Append(".", out));
}

// In days from 1970.
std::optional<int64_t> TakeDate(TextCursor& text) {
  const std::optional<int> y = text.TakeNumber(4, 9999);
  const std::optional<int> m = text.Take('-') ? text.TakeNumber(2, 12) : std::nullopt;
  const std::optional<int> d = text.Take('-') ? text.TakeNumber(2, 31) : std::nullopt;
  if (!y || !m || !d || *y == 0) return std::nullopt;
  const year_month_day date = year(*y) / *m / *d;
  if (!date.ok()) return std::nullopt;
  return sys_days(date).time_since_epoch().count();
}

// HH:MM, HH:MM:SS or HH:MM:SS.fraction, in whole seconds.
std::optional<int> TakeTime(TextCursor& text, std::string_view& fraction) {
  const std::optional<int> hours = text.TakeNumber(2, 23);
  const std::optional<int> minutes = text.Take(':') ? text.TakeNumber(2, 59) : std::nullopt;
  if (!hours || !minutes) return std::nullopt;
  const int whole_minutes = 3600 * *hours + 60 * *minutes;
  if (!text.Take(':')) return whole_minutes;
  const std::optional<int> seconds = text.TakeNumber(2, 59);
  if (!seconds) return std::nullopt;
  if (text.Take('.') || text.Take(',')) {
    fraction = text.TakeDigits();
    if (fraction.empty()) return std::nullopt;
  }
  return whole_minutes + *seconds;
}

// In seconds east of UTC. PostgreSQL gives the seconds too, for dates before standard time zones.
std::optional<int> TakeOffset(TextCursor& text) {
  if (text.rest().empty() || text.Take('Z') || text.Take('z')) return 0;
  // BigQuery writes " UTC", and Snowflake " +0100".
  if (text.Take(' ') && text.Take('U'))
    return text.Take('T') && text.Take('C') ? std::optional(0) : std::nullopt;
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

}  // namespace

char* SpellDate(int64_t days, char* out) {
  if (days < kFirstDay || days > kLastDay) return nullptr;
  const year_month_day date = sys_days(std::chrono::days(days));
  out = WriteDigits<4>(static_cast<int>(date.year()), out);
  out = WriteTwoDigits('-', static_cast<unsigned>(date.month()), out);
  return WriteTwoDigits('-', static_cast<unsigned>(date.day()), out);
}

char* SpellTimestamp(int64_t seconds, uint32_t nanoseconds, char* out) {
  if (nanoseconds == 0) return WriteTimestamp(seconds, {}, out);
  std::array<char, 10> fraction{};
  return WriteTimestamp(
      seconds, {fraction.data(), WriteDigits<10>(uint64_t{10} * nanoseconds, fraction.data())},
      out);
}

char* RespellDate(std::string_view text, char* out) {
  TextCursor cursor(text);
  return TakeDate(cursor) && cursor.rest().empty() ? Append(text, out) : nullptr;
}

char* RespellTimestamp(std::string_view text, char* out) {
  TextCursor cursor(text);
  const std::optional<int64_t> days = TakeDate(cursor);
  if (!days) return nullptr;
  // pandas leaves the time out of a column in which all are midnight.
  if (cursor.rest().empty()) return WriteTimestamp(*days * kSecondsPerDay, {}, out);
  if (!cursor.Take(' ') && !cursor.Take('T') && !cursor.Take('t')) return nullptr;
  std::string_view fraction;
  const std::optional<int> time = TakeTime(cursor, fraction);
  const std::optional<int> offset = TakeOffset(cursor);
  if (!time || !offset || !cursor.rest().empty()) return nullptr;
  return WriteTimestamp(*days * kSecondsPerDay + *time - *offset, fraction, out);
}

}  // namespace curvesum::internal
