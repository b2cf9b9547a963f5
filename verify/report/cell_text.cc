#include "curvesum/verify/report/cell_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {
namespace {

constexpr size_t kShownBytes = 60;
constexpr size_t kBytesBeforeFocus = 20;

bool IsMadeOf(std::string_view text, bool letters, std::string_view others) {
  return !text.empty() && std::ranges::all_of(text, [&](char byte) {
    return (letters ? absl::ascii_isalnum(byte) : absl::ascii_isdigit(byte)) ||
           absl::StrContains(others, byte);
  });
}

}  // namespace

std::string ShowCell(std::optional<std::string_view> cell, size_t focus) {
  if (!cell) return "NULL";
  if (cell == "true" || cell == "false" ||
      (cell->size() <= kShownBytes && IsMadeOf(*cell, /*letters=*/false, "-."))) {
    return std::string(*cell);
  }
  std::string_view rest = *cell;
  if (rest.size() > kShownBytes && focus > kShownBytes - kBytesBeforeFocus)
    rest = Tail(rest, rest.size() - focus + kBytesBeforeFocus);
  const std::string_view part = Head(rest, kShownBytes);
  // Characters that look like nothing, or like a space, would make different cells look alike.
  const std::string escaped = absl::StrReplaceAll(part, {{"\\", "\\\\"},
                                                         {"'", "\\'"},
                                                         {"\n", "\\n"},
                                                         {"\r", "\\r"},
                                                         {"\t", "\\t"},
                                                         {"\u00a0", "\\u00a0"},
                                                         {"\u00ad", "\\u00ad"},
                                                         {"\u200b", "\\u200b"},
                                                         {"\u202f", "\\u202f"},
                                                         {"\ufeff", "\\ufeff"}});
  return absl::StrCat(rest.size() < cell->size() ? "..." : "", "'", Printable(escaped), "'",
                      part.size() < rest.size() ? "..." : "");
}

std::string ShowBytes(std::optional<std::string_view> cell, size_t focus) {
  if (!cell) return "NULL";
  constexpr size_t kShown = kShownBytes / 2;
  const size_t start = cell->size() > kShown && focus > kShown / 2 ? focus - kShown / 2 : 0;
  return absl::StrCat(start > 0 ? "..." : "", "x'",
                      absl::BytesToHexString(cell->substr(start, kShown)), "'",
                      start + kShown < cell->size() ? "..." : "");
}

size_t FirstDifference(std::optional<std::string_view> a, std::optional<std::string_view> b) {
  return a && b ? std::ranges::mismatch(*a, *b).in1 - a->begin() : 0;
}

std::string ShowName(std::string_view name) {
  return name.size() <= kShownBytes && IsMadeOf(name, /*letters=*/true, "_-.") ? std::string(name)
                                                                               : ShowCell(name);
}

std::string ShowArgument(std::string_view argument) {
  constexpr size_t kLongest = 200;
  if (argument.size() <= kLongest && IsMadeOf(argument, /*letters=*/true, "_-.=/+:"))
    return std::string(argument);
  return absl::StrCat(
      "'", Printable(absl::StrReplaceAll(Head(argument, kLongest), {{"'", "'\\''"}})), "'");
}

std::string Counted(uint64_t count, std::string_view noun) {
  return absl::StrCat(ShowCount(count), " ", noun, count == 1 ? "" : "s");
}

std::string ShowCount(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits;
}

}  // namespace curvesum::verify
