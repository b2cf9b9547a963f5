#include "curvesum/verify/sql/fit.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/type_names.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/json_parts.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {
namespace {

int DigitsAfterPoint(std::string_view spelling) {
  const size_t point = spelling.rfind('.');
  return point == std::string_view::npos ? 0 : static_cast<int>(spelling.size() - point - 1);
}

absl::Status RequireInteger(std::string_view spelling, int bits, bool is_unsigned) {
  const absl::int128 end = absl::int128(1) << (is_unsigned ? bits : bits - 1);
  absl::int128 number = 0;
  CURVESUM_RETURN_IF_ERROR(
      Unless(spelling.find_first_not_of("-0123456789") == std::string_view::npos,
             "it is no whole number"));
  return Unless(
      absl::SimpleAtoi(spelling, &number) && number < end && number >= (is_unsigned ? 0 : -end),
      "it is out of range");
}

absl::Status RequireNumber(const table::OwnType& type, const NativeType& native,
                           std::string_view spelling) {
  if (const std::optional<int> bits = native.IntegerBits())
    return RequireInteger(spelling, *bits, native.is_unsigned());
  if (native.name == "oid") return RequireInteger(spelling, 32, /*is_unsigned=*/true);
  if (type.form == table::OwnType::Form::kBits) return RequireInteger(spelling, type.size, true);
  CURVESUM_RETURN_IF_ERROR(Unless(!native.is_unsigned() || spelling[0] != '-', "it is negative"));
  if (native.numbers.empty() || native.name == "year" || spelling == record::kNotANumber ||
      spelling == "0")
    return absl::OkStatus();

  // Each digit has a place, which is 0 for the units. A scale may be negative, or above the
  // precision.
  if (spelling[0] == '-') spelling.remove_prefix(1);
  const auto point = static_cast<int>(std::min(spelling.find('.'), spelling.size()));
  const auto place = [&](size_t at) {
    return point - static_cast<int>(at) - (static_cast<int>(at) < point ? 1 : 0);
  };
  const double scale = native.Number(1, 0);
  CURVESUM_RETURN_IF_ERROR(
      Unless(absl::ascii_isdigit(spelling[0]) &&
                 place(spelling.find_first_not_of("0.")) < native.numbers[0] - scale,
             "it is out of range"));
  return Unless(place(spelling.find_last_not_of('0')) >= -scale, "it would be rounded");
}

absl::Status RequireText(const NativeType& native, std::string_view text) {
  if (!native.IsAny({"char", "varchar", "character", "character varying", "bpchar"}))
    return absl::OkStatus();
  double characters = 0;
  ForEachCharacter(text, [&](std::string_view) { ++characters; });
  CURVESUM_RETURN_IF_ERROR(Unless(characters <= native.Number(0, characters), "it is too long"));
  return Unless(!text.ends_with(' ') || native.IsAny({"varchar", "character varying"}),
                "it would lose the spaces at its end");
}

}  // namespace

bool IsSpelling(ValueType type, std::string_view text) {
  std::string room;
  return type == ValueType::kText || record::Respelled(type, text, room) == text;
}

std::string_view TextOf(ValueType type, const SqlValue& value) {
  std::string room;
  return value.text && record::Respelled(type, *value.text, room) == value.spelling
             ? *value.text
             : value.spelling;
}

ValueType TypeReadAs(const table::OwnType& type) {
  if (type.type != ValueType::kNumber || type.float_bits == 0) return type.type;
  return type.float_bits == 32 ? ValueType::kFloat32 : ValueType::kFloat64;
}

absl::Status RequireFit(const table::OwnType& type, const NativeType& native,
                        std::string_view spelling, int usual_fraction) {
  using enum ValueType;
  if (type.type == kHex) return absl::OkStatus();
  if (type.type == kText || type.type == kChar) return RequireText(native, spelling);
  CURVESUM_RETURN_IF_ERROR(
      Unless(IsSpelling(type.type, spelling),
             absl::StrCat("it would not be read back as the same ", record::NameOf(type.type))));
  CURVESUM_RETURN_IF_ERROR(Unless(IsSpelling(TypeReadAs(type), spelling), "it would be rounded"));
  if (type.type == kNumber) return RequireNumber(type, native, spelling);
  return Unless((type.type != kTimestamp && type.type != kTime && type.type != kInterval) ||
                    DigitsAfterPoint(spelling) <= native.Number(0, usual_fraction),
                "it would be rounded");
}

absl::Status RequireCharacters(std::string_view charset, std::string_view text) {
  CURVESUM_RETURN_IF_ERROR(Unless(IsUtf8(text), "it is no text in UTF-8"));
  // MySQL's latin1 is Windows' code page 1252, and PostgreSQL writes its own in capitals.
  constexpr std::u32string_view kWindows = U"€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ";
  const bool has_two_bytes = charset == "utf8" || charset == "utf8mb3" || charset == "ucs2";
  bool fits = true;
  ForEachCharacter(text, [&](std::string_view character) {
    const char32_t code = CodeOf(character);
    if (charset == "ascii") fits &= code < 0x80;
    if (charset == "LATIN1") fits &= code < 0x100;
    if (charset == "latin1")
      fits &= code < 0x100 || kWindows.find(code) != std::u32string_view::npos;
    if (has_two_bytes) fits &= code < 0x10000;
  });
  return Unless(fits, absl::StrCat("it has a character that ", charset, " lacks"));
}

absl::Status RequireMember(std::span<const std::string> members, std::string_view text) {
  return Unless(std::ranges::find(members, text) != members.end(), "it is not among the members");
}

JsonTraits TraitsOfJson(std::string_view json) {
  JsonTraits traits;
  std::vector<std::optional<std::string>>
      last_names;  // Of each open object, in which they are sorted.
  std::string room;
  while (!json.empty()) {
    if (json[0] == '"') {
      const std::string_view text = table::TakeJsonString(json, room);
      traits.has_nul |= absl::StrContains(text, '\0');
      if (!json.starts_with(':')) continue;
      traits.has_repeated_name |= last_names.back() == text;
      last_names.back() = text;
    } else if (json[0] == '-' || absl::ascii_isdigit(json[0])) {
      const std::string_view number = table::TakeJsonValue(json);
      traits.has_long_number |=
          !RequireInteger(number, 64, /*is_unsigned=*/number[0] != '-').ok() &&
          !IsSpelling(ValueType::kFloat64, number);
    } else {
      if (json[0] == '{') last_names.emplace_back();
      if (json[0] == '}') last_names.pop_back();
      json.remove_prefix(1);
    }
  }
  return traits;
}

char32_t CodeOf(std::string_view character) {
  const auto first = static_cast<uint8_t>(character[0]);
  char32_t code = character.size() == 1 ? first : first & (0x7fU >> character.size());
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3f);
  return code;
}

}  // namespace curvesum::verify
