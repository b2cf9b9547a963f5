// The `time` and `interval` rows of the table.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "curvesum/record/clock.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {
namespace {

using Wide = __int128;

constexpr size_t kMostDigits = 18;

// It lasts months + seconds + fraction, or with `fraction_negative`, less the fraction.
struct Interval {
  Wide months = 0;
  Wide seconds = 0;
  std::string_view fraction = {};
  bool fraction_negative = false;
};

char* Write(const Interval& interval, std::optional<Digits> digits, char* out) {
  std::string fraction(WithoutTrailing('0', interval.fraction));
  bool negative = interval.seconds == 0 ? interval.fraction_negative : interval.seconds < 0;
  Wide seconds = negative ? -interval.seconds : interval.seconds;
  if (!fraction.empty() && negative != interval.fraction_negative) {
    --seconds;  // The fraction is taken from this one.
    for (char& digit : fraction) digit = static_cast<char>('0' + '9' - digit);
    Increment(fraction);
  }
  if (digits && Shorten(fraction, *digits)) ++seconds;
  negative = negative && (seconds != 0 || !WithoutTrailing('0', fraction).empty());
  if (seconds > UINT64_MAX || interval.months != static_cast<int32_t>(interval.months))
    return nullptr;

  if (interval.months != 0)
    out = Append(" months ", SpellInteger(static_cast<int64_t>(interval.months), out));
  if (negative) *out++ = '-';
  const auto size = static_cast<uint64_t>(seconds);
  out = size / 3600 < 100 ? WriteDigits<2>(size / 3600, out) : SpellInteger(size / 3600, out);
  return WriteAfterHours(size % 3600, fraction, out);
}

// Adds a time, which must be all of `text`.
bool ReadTime(TextCursor text, Interval& interval) {
  const bool negative = text.TakeSign();
  const std::optional<int64_t> hours = text.TakeInteger(1, kMostDigits);
  const std::optional<int> rest = TakeAfterHours(text, interval.fraction);
  if (!hours || !rest || !text.rest().empty()) return false;
  interval.seconds += (Wide{*hours} * 3600 + *rest) * (negative ? -1 : 1);
  interval.fraction_negative = negative;
  return true;
}

struct Unit {
  std::string_view name;
  int months;
  int seconds;
};

// As in "1 year 2 mons -3 days +04:05:06.5".
bool ReadWords(TextCursor text, Interval& interval) {
  static constexpr std::array<Unit, 4> kUnits = {
      {{" year", 12, 0}, {" month", 1, 0}, {" mon", 1, 0}, {" day", 0, kSecondsPerDay}}};
  for (const Unit& unit : kUnits) {
    TextCursor after = text;
    const int sign = after.TakeSign() ? -1 : 1;
    const std::optional<int64_t> count = after.TakeInteger(1, kMostDigits);
    if (!count || !after.Take(unit.name)) continue;
    interval.months += Wide{*count} * sign * unit.months;
    interval.seconds += Wide{*count} * sign * unit.seconds;
    after.Take('s');
    if (after.rest().empty()) return true;
    if (!after.Take(' ')) return false;
    text = after;
  }
  return ReadTime(text, interval);
}

// Takes those of the units that are there, and returns whether any was.
bool TakeIsoParts(TextCursor& text, std::span<const Unit> units, bool negated, Interval& interval) {
  bool any = false;
  for (const Unit& unit : units) {
    TextCursor after = text;
    const int sign = after.TakeSign() != negated ? -1 : 1;
    const std::optional<int64_t> count = after.TakeInteger(1, kMostDigits);
    const bool point = unit.seconds == 1 && (after.Take('.') || after.Take(','));
    const std::string_view fraction = point ? after.TakeDigits() : std::string_view();
    if (!count || (point && fraction.empty()) || !after.Take(unit.name)) continue;
    interval = {interval.months + Wide{*count} * sign * unit.months,
                interval.seconds + Wide{*count} * sign * unit.seconds, fraction, sign < 0};
    text = after;
    any = true;
  }
  return any;
}

// As in "P1Y2M3DT4H5M6.5S", after the P.
bool ReadIso(TextCursor text, bool negated, Interval& interval) {
  static constexpr std::array<Unit, 4> kDate = {
      {{"Y", 12, 0}, {"M", 1, 0}, {"W", 0, 7 * kSecondsPerDay}, {"D", 0, kSecondsPerDay}}};
  static constexpr std::array<Unit, 3> kTime = {{{"H", 0, 3600}, {"M", 0, 60}, {"S", 0, 1}}};
  bool whole = TakeIsoParts(text, kDate, negated, interval);
  if (text.Take('T')) whole = TakeIsoParts(text, kTime, negated, interval);
  return whole && text.rest().empty();
}

}  // namespace

char* SpellInterval(int64_t months, int64_t seconds, uint32_t nanoseconds, char* out) {
  std::array<char, 10> room{};
  return Write({months, seconds, FractionOf(nanoseconds, room)}, std::nullopt, out);
}

char* RespellTime(std::string_view text, char* out) {
  Interval time;
  return ReadTime(TextCursor(text), time) ? Write(time, std::nullopt, out) : nullptr;
}

char* RespellInterval(std::string_view text, char* out, std::optional<Digits> digits) {
  Interval interval;
  TextCursor iso(text);
  const bool negated = iso.TakeSign();
  const bool read =
      iso.Take('P') ? ReadIso(iso, negated, interval) : ReadWords(TextCursor(text), interval);
  return read ? Write(interval, digits, out) : nullptr;
}

}  // namespace curvesum::record
