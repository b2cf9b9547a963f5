// The names and values of MySQL and MariaDB, for a session in utf8mb4 and in UTC.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/fit.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {
namespace {

using table::OwnType;

std::string MysqlString(std::string_view text) {
  const bool plain = Printable(text) == text && !absl::StrContains(text, '\\');
  return plain ? input::QuotedName(text, "'") : "_utf8mb4 " + HexLiteral(text);
}

// The server reads it as a double, and compares a FLOAT as one.
std::string FloatOf(const OwnType& type, std::string_view spelling) {
  float single = 0;
  double value = 0;
  std::from_chars(spelling.data(), spelling.data() + spelling.size(), single);
  std::from_chars(spelling.data(), spelling.data() + spelling.size(), value);
  std::array<char, 32> room = {};
  return {room.data(),
          std::to_chars(room.begin(), room.end(), type.float_bits == 32 ? single : value,
                        std::chars_format::scientific)
              .ptr};
}

absl::Status RequireSet(const NativeType& native, std::string_view set) {
  const std::vector<std::string> members = native.Members();
  auto next = members.begin();
  for (const std::string_view member :
       absl::StrSplit(set, ',', [&](std::string_view) { return !set.empty(); })) {
    next = std::find(next, members.end(), member);
    if (next == members.end())
      return absl::InvalidArgumentError("it is no list of the members, in their order");
    ++next;
  }
  return absl::OkStatus();
}

absl::Status RequireTextual(const SqlColumn& column, std::string_view text) {
  const NativeType& native = column.native;
  CURVESUM_RETURN_IF_ERROR(RequireCharacters(column.layout.charset, text));
  if (native.name == "enum") return RequireMember(native.Members(), text);
  if (native.name == "set") return RequireSet(native, text);
  double bytes = 0;
  ForEachCharacter(text, [&](std::string_view character) {
    bytes += column.layout.charset.starts_with("utf8") ? static_cast<double>(character.size()) : 1;
  });
  return Unless(bytes <= native.MysqlBytes("text").value_or(bytes), "it is too long");
}

// After the SRID and the order of its bytes, a geometry has the number of its kind.
absl::Status RequireGeometry(const NativeType& native, std::string_view bytes) {
  constexpr std::array<std::string_view, 8> kKinds = {
      "",           "point",           "linestring",   "polygon",
      "multipoint", "multilinestring", "multipolygon", "collection"};
  const size_t kind =
      bytes.size() >= 13 && bytes[4] == 1 && bytes.substr(6, 3) == std::string_view("\0\0\0", 3)
          ? static_cast<uint8_t>(bytes[5])
          : 0;
  return Unless(kind > 0 && kind < kKinds.size() &&
                    (native.name == "geometry" || native.name == kKinds[kind] ||
                     (kind == 7 && native.name.ends_with(kKinds[kind]))),
                "it is no geometry of that kind");
}

// Text that does not survive UTF-8 is spelled as its bytes, after a mark if they could pass for
// that.
std::optional<std::string_view> OwnBytesOf(const SqlColumn& column, const SqlValue& value) {
  const std::string_view text = value.spelling;
  if (!value.is_native || column.value_type() != ValueType::kText || IsUtf8(text))
    return std::nullopt;
  const size_t start = text.find_first_not_of('\xff');
  return text.substr(start != std::string_view::npos && IsUtf8(text.substr(start)) ? 1 : 0);
}

absl::Status RequireBytes(const NativeType& native, std::string_view bytes) {
  const auto size = static_cast<double>(bytes.size());
  if (native.name == "binary")
    return Unless(size == native.Number(0, size), "it has another length");
  return Unless(size <= native.MysqlBytes("blob").value_or(
                            native.name == "varbinary" ? native.Number(0, size) : size),
                "it is too long");
}

absl::Status RequireTime(const SqlColumn& column, std::string_view spelling) {
  if (column.value_type() == ValueType::kTime) {
    const std::string_view clock = spelling.substr(spelling[0] == '-' ? 1 : 0);
    return Unless(clock[2] == ':' || (clock[3] == ':' && clock <= "838:59:59"),
                  "it is out of range");
  }
  return Unless(spelling[0] != '-' && spelling[4] == '-' &&
                    (column.native.name != "timestamp" ||
                     (spelling >= "1970-01-01 00:00:01" && spelling < "2038-01-19 03:14:08")),
                "it is out of range");
}

absl::Status RequireValue(const SqlColumn& column, std::string_view spelling) {
  using enum ValueType;
  const OwnType type = column.type.value_or(OwnType());
  CURVESUM_RETURN_IF_ERROR(RequireFit(type, column.native, spelling, /*usual_fraction=*/0));
  switch (type.type) {
    case kNumber: {
      int year = 0;
      CURVESUM_RETURN_IF_ERROR(Unless(absl::ascii_isdigit(spelling.back()), "it is not finite"));
      return Unless(column.native.name != "year" || (absl::SimpleAtoi(spelling, &year) &&
                                                     (year == 0 || (year >= 1901 && year <= 2155))),
                    "it is out of range");
    }
    case kHex:
      return type.form == OwnType::Form::kGeometry ? RequireGeometry(column.native, spelling)
                                                   : RequireBytes(column.native, spelling);
    case kDate:
    case kTimestamp:
    case kTime:
      return RequireTime(column, spelling);
    case kJson: {
      const JsonTraits traits =
          column.native.name == "json" ? TraitsOfJson(spelling) : JsonTraits();
      CURVESUM_RETURN_IF_ERROR(Unless(!traits.has_long_number, "a number in it would be rounded"));
      return Unless(!traits.has_repeated_name, "it has a name twice");
    }
    default:
      return RequireTextual(column, spelling);
  }
}

// A date such as 0000-00-00, which MySQL can hold although it is on no day of the calendar.
bool IsOddDate(const SqlColumn& column, std::string_view text) {
  constexpr std::string_view kShape = "0000-00-00 00:00:00";
  const size_t size = column.value_type() == ValueType::kDate ? 10 : kShape.size();
  return (column.value_type() == ValueType::kDate ||
          column.value_type() == ValueType::kTimestamp) &&
         !IsSpelling(column.value_type(), text) &&
         std::ranges::equal(text, kShape.substr(0, size), [](char a, char b) {
           return b == '0' ? absl::ascii_isdigit(a) : a == b;
         });
}

class Mysql final : public Dialect {
 public:
  // A client in GBK or Shift JIS could take a backtick for the end of the character before it. A
  // script sets ANSI_QUOTES for this.
  std::string Name(std::string_view name) const override {
    return input::QuotedName(name, std::ranges::all_of(name, absl::ascii_isascii) ? "`" : "\"");
  }

  absl::StatusOr<std::string> Literal(const SqlColumn& column,
                                      const SqlValue& value) const override {
    const ValueType type = column.value_type();
    if (const std::optional<std::string_view> bytes = OwnBytesOf(column, value))
      return HexLiteral(*bytes);
    if (!value.is_native && !IsOddDate(column, value.spelling))
      CURVESUM_RETURN_IF_ERROR(RequireValue(column, value.spelling));
    if (type == ValueType::kHex) return HexLiteral(value.spelling);
    if (type == ValueType::kNumber)
      return column.type->float_bits != 0 ? FloatOf(*column.type, value.spelling) : value.spelling;
    return MysqlString(type == ValueType::kJson ? TextOf(type, value) : value.spelling);
  }

  absl::StatusOr<std::string> Match(const SqlColumn& column, const SqlValue& value,
                                    Matching matching) const override {
    using enum ValueType;
    CURVESUM_ASSIGN_OR_RETURN(const std::string literal, Literal(column, value));
    const std::string name = Name(column.layout.name);
    const std::string equal = absl::StrCat(name, " = ", literal);
    const ValueType type = column.value_type();
    if (column.native.name == "json" && !value.is_native)
      return absl::StrCat(name, " = CAST(", literal, " AS JSON)");
    if (OwnBytesOf(column, value) ||
        (type == kHex && !column.native.IsAny({"binary", "varbinary"})))
      return absl::StrCat("CAST(", name, " AS BINARY) = ", literal);
    if (type != kText && type != kChar && type != kJson) return equal;
    // Other character sets may have two forms of a character, which are one in UTF-8.
    const std::string& charset = column.layout.charset;
    const bool as_utf8 = type == kJson || charset.empty() || charset.starts_with("utf");
    const auto bytes = [&](const std::string& text) {
      return absl::StrCat("CAST(CONVERT(", text, " USING ", as_utf8 ? "utf8mb4" : Name(charset),
                          ") AS BINARY)");
    };
    return absl::StrCat(matching == Matching::kKey ? equal + " AND " : "", bytes(name), " = ",
                        as_utf8 ? literal : bytes(literal));
  }

  std::string AnyOf(const SqlColumn& column,
                    std::span<const std::string> spellings) const override {
    std::vector<std::string> literals;
    for (const std::string& spelling : spellings) {
      const absl::StatusOr<std::string> literal = Literal(column, {spelling});
      // One of MariaDB's modes makes '' NULL.
      if (literal.ok()) literals.push_back(*literal == "''" ? "_utf8mb4 X''" : *literal);
    }
    if (literals.empty()) return "";
    return absl::StrCat(input::QuotedName(column.layout.name, "`"), " IN (",
                        absl::StrJoin(literals, ", "), ")");
  }
};

}  // namespace

const Dialect& MysqlDialect() {
  static const Mysql dialect;
  return dialect;
}

}  // namespace curvesum::verify
