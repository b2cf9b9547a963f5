#include "curvesum/record/spell_digits.h"

#include <chrono>

namespace curvesum::record {

constinit const std::array<uint32_t, 10'000> kFourDigits = [] {
  std::array<uint32_t, 10'000> digits = {};
  for (uint32_t i = 1; i < digits.size(); ++i) digits[i] = digits[i / 10] >> 8 | i % 10 << 24;
  return digits;
}();

constinit const std::array<std::array<char, 8>, 366> kDaysFromMarch = [] {
  std::array<std::array<char, 8>, 366> days = {};
  std::chrono::sys_days next = std::chrono::year(2003) / 3 / 1;
  for (std::array<char, 8>& text : days) {
    const std::chrono::year_month_day date = next;
    const auto digit = [](unsigned value) { return static_cast<char>('0' + value % 10); };
    const auto month = static_cast<unsigned>(date.month());
    const auto day = static_cast<unsigned>(date.day());
    text = {'-',        digit(month / 10),           digit(month), '-', digit(day / 10),
            digit(day), static_cast<char>(month < 3)};
    next += std::chrono::days(1);
  }
  return days;
}();

}  // namespace curvesum::record
