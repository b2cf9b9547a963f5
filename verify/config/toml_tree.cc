#include "curvesum/verify/config/toml_tree.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "toml.hpp"

namespace curvesum::verify {
namespace {

using Value = toml::ordered_value;

// toml11 recurses for each bracket and each dot of a key, with no limit of its own.
constexpr int kMostDepth = 100;

absl::Status RequireShallowUtf8(std::string_view text) {
  uint64_t number = 0;
  int depth = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (!IsUtf8(line))
      return AtLine(number, absl::InvalidArgumentError("it is not UTF-8; save the file as that"));
    int64_t deepest = std::ranges::count(line.substr(0, line.find('=')), '.');
    for (const char byte : line) {
      if (byte == '[' || byte == '{') deepest = std::max<int64_t>(deepest, ++depth);
      if (byte == ']' || byte == '}') depth = std::max(depth - 1, 0);
    }
    if (deepest > kMostDepth)
      return AtLine(number, absl::InvalidArgumentError("it is nested more than 100 deep"));
  }
  return absl::OkStatus();
}

TomlValue Plain(const Value& value, const std::string& key) {
  using enum TomlValue::Kind;
  TomlValue plain = {kTime, key, value.location().first_line_number()};
  const auto set = [&](TomlValue::Kind kind, std::string text) {
    plain.kind = kind;
    plain.text = std::move(text);
  };
  if (value.is_boolean()) set(kBool, value.as_boolean() ? "true" : "false");
  if (value.is_integer()) set(kNumber, absl::StrCat(value.as_integer()));
  if (value.is_string()) set(kString, value.as_string());
  if (value.is_floating()) {
    std::array<char, 32> room;
    set(kNumber, {room.data(), std::to_chars(room.begin(), room.end(), value.as_floating()).ptr});
  }
  if (value.is_array()) {
    plain.kind = kArray;
    for (const Value& item : value.as_array()) plain.items.push_back(Plain(item, key));
  }
  if (value.is_table()) {
    plain.kind = kTable;
    for (const auto& [name, item] : value.as_table()) plain.items.push_back(Plain(item, name));
  }
  return plain;
}

}  // namespace

absl::StatusOr<TomlValue> ParseToml(const std::string& text) {
  CURVESUM_RETURN_IF_ERROR(RequireShallowUtf8(text));
  const auto parsed = toml::try_parse_str<toml::ordered_type_config>(text);
  if (parsed.is_ok()) return Plain(parsed.as_ok(), "");
  // The full message shows the line, which may hold a password.
  const toml::error_info& error = parsed.as_err().front();
  std::string_view cause = error.title();
  if (cause.starts_with("toml::")) cause.remove_prefix(cause.find(' ') + 1);
  uint64_t line = 1;
  for (const auto& [place, remark] : error.locations())
    line = std::max<uint64_t>(line, place.first_line_number());
  const bool about_text =
      absl::StrContains(cause, "string") || absl::StrContains(cause, "unknown value");
  return AtLine(
      line,
      absl::InvalidArgumentError(absl::StrCat(
          "this is not TOML: ", absl::StripSuffix(cause, "."),
          about_text ? "; text goes in plain quotes, and in 'single' ones if it has a backslash"
                     : "")));
}

}  // namespace curvesum::verify
