#include "curvesum/verify/job/tolerance.h"

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/text.h"
#include "curvesum/record/clock.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::verify {
namespace {

using enum Quantity::Kind;

// Of what follows the hours in the spelling of a time.
ExactNumber SecondsAfterHours(record::TextCursor& spelling) {
  std::string_view fraction;
  const ExactNumber whole(record::TakeAfterHours(spelling, fraction).value_or(0));
  return whole + *ExactNumber::Parse(absl::StrCat("0.", fraction));
}

std::optional<Quantity> InstantOf(std::string_view text) {
  record::TextCursor spelling(text);
  const int sign = spelling.TakeSign() ? -1 : 1;
  const std::optional<int64_t> year = spelling.TakeInteger(4, 7);
  if (!year) return std::nullopt;  // It is infinity.
  const auto next = [&](char separator) {
    spelling.Take(separator);
    return spelling.TakeNumber(2, 99).value_or(0);
  };
  // std::chrono has years of only 16 bits, but the calendar repeats after 400.
  const std::chrono::year_month month =
      std::chrono::year(static_cast<int>(sign * *year % 400)) / next('-');
  const int64_t days = std::chrono::sys_days(month / next('-')).time_since_epoch().count() +
                       sign * *year / 400 * 146'097;
  const ExactNumber at_the_hour((days * 24 + next(' ')) * 3600);
  return Quantity{kInstant, {}, 0, at_the_hour + SecondsAfterHours(spelling)};
}

Quantity DurationOf(std::string_view text) {
  Quantity duration = {kDuration};
  record::TextCursor spelling(text);
  if (text.find(' ') != std::string_view::npos) {
    const int sign = spelling.TakeSign() ? -1 : 1;
    duration.months = sign * spelling.TakeInteger(1, 10).value_or(0);
    spelling.Take(" months ");
  }
  const bool negative = spelling.TakeSign();
  const ExactNumber hours(spelling.TakeInteger(1, 18).value_or(0));
  duration.amount = hours * ExactNumber(3600) + SecondsAfterHours(spelling);
  if (negative) duration.amount = -duration.amount;
  return duration;
}

std::optional<ExactNumber> NumberWithComma(std::string_view text) {
  if (text.find('.') != std::string_view::npos) return std::nullopt;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return ExactNumber::Parse(with_point);
}

}  // namespace

Quantity Quantity::Of(std::optional<std::string_view> cell, bool decimal_comma) {
  if (!cell) return {};
  const std::string_view value = record::WithoutSpacesAround(*cell);
  if (std::optional<ExactNumber> number =
          decimal_comma ? NumberWithComma(value) : ExactNumber::Parse(value))
    return {kNumber, {}, 0, *std::move(number)};
  std::string room;
  if (const auto timestamp = record::Respelled(ValueType::kTimestamp, value, room))
    return InstantOf(*timestamp).value_or(Quantity{kText, *cell});
  if (const auto interval = record::Respelled(ValueType::kInterval, value, room))
    return DurationOf(*interval);
  return {kText, *cell};
}

absl::StatusOr<Tolerance> Tolerance::Parse(std::string_view text) {
  Tolerance tolerance;
  std::string_view number = record::WithoutSpacesAround(text);
  tolerance.relative_ = absl::ConsumeSuffix(&number, "%");
  const std::optional<ExactNumber> limit = ExactNumber::Parse(record::WithoutSpacesAround(number));
  if (!limit || limit->is_negative() || (tolerance.relative_ && *limit > ExactNumber(100))) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(text),
        " is neither a number from 0 up, such as 0.01, nor a percentage from 0% to 100%"));
  }
  tolerance.limit_ = tolerance.relative_ ? *limit * *ExactNumber::Parse("0.01") : *limit;
  return tolerance;
}

bool Tolerance::Allows(const Quantity& a, const Quantity& b) const {
  if (a.kind != b.kind || a.text != b.text || a.months != b.months) return false;
  const ExactNumber gap = a.amount - b.amount;
  if (!relative_) return CompareSizes(gap, limit_) <= 0;
  if (a.kind == kInstant) return gap == ExactNumber();  // The calendar has no true zero.
  return CompareSizes(gap, limit_ * (CompareSizes(a.amount, b.amount) < 0 ? b : a).amount) <= 0;
}

}  // namespace curvesum::verify
