#include "curvesum/verify/job/tolerance.h"

#include <algorithm>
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

ExactNumber WithFraction(int64_t whole, std::string_view fraction) {
  if (fraction.empty()) return ExactNumber(whole);
  return ExactNumber(whole) +
         ExactNumber::Parse(absl::StrCat(".", fraction)).value_or(ExactNumber());
}

// Takes the spelling of a time or an interval.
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
  std::string_view fraction;
  const int seconds = record::TakeAfterHours(spelling, fraction).value_or(0);
  duration.amount = hours * ExactNumber(3600) + WithFraction(seconds, fraction);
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
  if (const std::optional<record::WrittenTimestamp> time = record::ReadTimestamp(value))
    return {kInstant, {}, 0, WithFraction(time->seconds, time->fraction)};
  std::string room;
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
  tolerance.limit_ = tolerance.relative_ ? *limit * WithFraction(0, "01") : *limit;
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
