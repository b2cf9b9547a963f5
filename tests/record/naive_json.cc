#include "curvesum/tests/record/naive_json.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"

namespace curvesum::testing {
namespace {

using Spelling = std::optional<std::string>;

std::string_view TakeAnyOf(std::string_view& text, std::string_view bytes) {
  const std::string_view run = text.substr(0, text.find_first_not_of(bytes));
  text.remove_prefix(run.size());
  return run;
}

void SkipSpace(std::string_view& text) { TakeAnyOf(text, " \t\r\n"); }

bool Take(std::string_view& text, std::string_view token) {
  SkipSpace(text);
  return absl::ConsumePrefix(&text, token);
}

// The library checks and decodes a string, and escapes one just as a spelling does.
Spelling TakeString(std::string_view& text) {
  SkipSpace(text);
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  if (!text.starts_with('"') || end >= text.size()) return std::nullopt;
  const auto string = nlohmann::json::parse(text.substr(0, end + 1), nullptr, false);
  text.remove_prefix(end + 1);
  return string.is_string() ? Spelling(string.get<std::string>()) : std::nullopt;
}

Spelling TakeValue(std::string_view& text, int depth);

// After its opening bracket.
Spelling TakeContainer(std::string_view& text, bool object, int depth) {
  if (depth > 500) return std::nullopt;
  const std::string close = object ? "}" : "]";
  std::vector<std::pair<std::string, std::string>> items;
  while (!Take(text, close)) {
    if (!items.empty() && !Take(text, ",")) return std::nullopt;
    const Spelling name = object ? TakeString(text) : "";
    if (!name || (object && !Take(text, ":"))) return std::nullopt;
    const Spelling value = TakeValue(text, depth);
    if (!value) return std::nullopt;
    items.emplace_back(*name, object ? nlohmann::json(*name).dump() + ":" + *value : *value);
  }
  std::ranges::stable_sort(items, [](const auto& a, const auto& b) { return a.first < b.first; });
  const auto add = [](std::string* out, const auto& item) { *out += item.second; };
  return (object ? "{" : "[") + absl::StrJoin(items, ",", add) + close;
}

Spelling TakeValue(std::string_view& text, int depth) {
  if (Take(text, "{")) return TakeContainer(text, true, depth + 1);
  if (Take(text, "[")) return TakeContainer(text, false, depth + 1);
  for (const char* const word : {"null", "true", "false"}) {
    if (Take(text, word)) return word;
  }
  if (!text.starts_with('"')) return NaiveNumberSpelling(TakeAnyOf(text, "+-.0123456789eE"));
  const Spelling string = TakeString(text);
  return string ? Spelling(nlohmann::json(*string).dump()) : std::nullopt;
}

}  // namespace

std::optional<std::string> NaiveJsonSpelling(std::string_view json) {
  const Spelling spelling = TakeValue(json, 0);
  SkipSpace(json);
  return json.empty() ? spelling : std::nullopt;
}

std::optional<std::string> NaiveNumberSpelling(std::string_view number) {
  const auto take_digits = [&] { return std::string(TakeAnyOf(number, "0123456789")); };
  const std::string sign = absl::ConsumePrefix(&number, "-") ? "-" : "";
  const std::string whole = take_digits();
  const std::string fraction = absl::ConsumePrefix(&number, ".") ? take_digits() : "0";
  int exponent = 0;
  if (absl::ConsumePrefix(&number, "e") || absl::ConsumePrefix(&number, "E")) {
    if (!absl::SimpleAtoi(std::exchange(number, ""), &exponent)) return std::nullopt;
  }
  if (whole.empty() || (whole.size() > 1 && whole[0] == '0') || fraction.empty() ||
      !number.empty() || exponent < -1000 || exponent > 1000)
    return std::nullopt;
  const std::string zeros(std::abs(exponent), '0');
  std::string text = zeros + whole + fraction + zeros;
  text.insert(zeros.size() + whole.size() + exponent, ".");
  text.erase(0, std::min(text.find_first_not_of('0'), text.find('.') - 1));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "0" ? text : sign + text;
}

}  // namespace curvesum::testing
