#include "curvesum/table/money.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";

std::string DigitsIn(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return !absl::ascii_isdigit(c); });
  return digits;
}

std::string_view SpellMoney(bool negative, std::string units, std::string& room) {
  units.erase(0, units.find_first_not_of('0'));
  room = negative && !units.empty() ? "-$" : "$";
  if (units.size() < 3) units.insert(0, 3 - units.size(), '0');
  for (size_t left = units.size(); const char digit : units) {
    room += digit;
    if (--left % 3 == 2) room += left == 2 ? '.' : ',';
  }
  return room;
}

// Whether `text` is `largest` with other digits, and perhaps fewer.
bool IsLaidOutAs(std::string_view largest, std::string_view text) {
  const size_t start = largest.find_first_of(kDecimalDigits);
  if (start == std::string_view::npos || !absl::ConsumePrefix(&text, largest.substr(0, start)))
    return false;
  largest.remove_prefix(start);
  return !text.empty() && absl::ascii_isdigit(text[0]) && text.size() <= largest.size() &&
         std::ranges::equal(text, largest.substr(largest.size() - text.size()), [](char a, char b) {
           return a == b || (absl::ascii_isdigit(a) && absl::ascii_isdigit(b));
         });
}

}  // namespace

std::optional<std::string_view> AmountOfMoney(const OwnType& money, std::string_view spelling,
                                              std::string& room) {
  const bool negative = absl::ConsumePrefix(&spelling, "-");
  if (!spelling.starts_with('$')) return std::nullopt;
  char* const out = record::RoomFor(spelling, room);
  return std::string_view(out,
                          record::SpellDecimal(negative, DigitsIn(spelling), -money.size, out));
}

std::optional<std::string_view> MoneyOfAmount(const OwnType& money, std::string_view amount,
                                              std::string& room) {
  record::TextCursor text(amount);
  const bool negative = text.Take('-');
  std::string units(text.TakeDigits());
  const std::string_view fraction = text.Take('.') ? text.TakeDigits() : "";
  if (units.empty() || !text.rest().empty() || fraction.size() > money.size) return std::nullopt;
  return SpellMoney(negative, units.append(fraction).append(money.size - fraction.size(), '0'),
                    room);
}

std::optional<std::string_view> MoneyOfLocalText(const OwnType& money, std::string_view text,
                                                 std::string& room) {
  const std::string_view patterns = money.pattern;
  const size_t end = patterns.find('\n');
  const std::string units = DigitsIn(text);
  if (end == std::string_view::npos || units.size() <= money.size) return std::nullopt;
  const bool negative = !IsLaidOutAs(patterns.substr(0, end), text);
  if (negative && !IsLaidOutAs(patterns.substr(end + 1), text)) return std::nullopt;
  return SpellMoney(negative, units, room);
}

}  // namespace curvesum::table
