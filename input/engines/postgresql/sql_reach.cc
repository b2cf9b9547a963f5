#include "curvesum/input/engines/postgresql/sql_reach.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace curvesum::input {
namespace {

// clang-format off
constexpr std::array kWordsOfSubqueries = {"select", "table"};
constexpr std::array kWordsOfTheClock = {
    "now", "today", "yesterday", "tomorrow", "current_date", "current_time", "current_timestamp",
    "localtime", "localtimestamp", "transaction_timestamp", "statement_timestamp"};
// clang-format on

// In lower case, and each between spaces.
std::string AsWords(std::string_view text) {
  std::string words = absl::StrCat(" ", absl::AsciiStrToLower(text), " ");
  std::ranges::replace_if(words, [](char c) { return !absl::ascii_isalnum(c) && c != '_'; }, ' ');
  return words;
}

}  // namespace

SqlReach ReachOf(const UserSql& sql, std::span<const std::string> functions) {
  std::string words = AsWords(sql.Where());
  for (const auto& [position, expression] : sql.expressions()) words += AsWords(expression);
  const auto occurs = [&](std::string_view name) {
    return absl::StrContains(words, AsWords(name));
  };
  if (std::ranges::any_of(kWordsOfSubqueries, occurs) || std::ranges::any_of(functions, occurs))
    return SqlReach::kOtherTables;
  return std::ranges::any_of(kWordsOfTheClock, occurs) ? SqlReach::kClock : SqlReach::kNothing;
}

}  // namespace curvesum::input
