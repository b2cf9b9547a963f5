// PostgreSQL's names and values, under the settings by which curvesum reads it.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/geometry.h"
#include "curvesum/table/json_parts.h"
#include "curvesum/table/money.h"
#include "curvesum/table/nested_text.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/fit.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {
namespace {

using table::OwnType;
using Form = OwnType::Form;

std::string PostgresString(std::string_view text) {
  if (Printable(text) == text && !absl::StrContains(text, '\\'))
    return input::QuotedName(text, "'");
  std::string literal = "E'";
  const auto add = [&](std::string_view character) {
    if (character == "'" || character == "\\") {
      absl::StrAppend(&literal, character, character);
    } else if (character.size() > 1 && Printable(character) != character) {
      absl::StrAppendFormat(&literal, "\\U%08x", uint32_t{CodeOf(character)});
    } else {
      literal += character == "\n" ? "\\n" : Printable(character);
    }
  };
  if (IsUtf8(text)) {
    ForEachCharacter(text, add);
  } else {  // Only a database in SQL_ASCII has such text.
    for (const char& byte : text) add({&byte, 1});
  }
  return literal + "'";
}

// As an array or a composite has a part.
std::string ItemOf(std::string_view text) {
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\"");
}

// PostgreSQL has no year 0, and counts back from 1 BC.
absl::StatusOr<std::string> DayOf(std::string_view spelling, int last_year) {
  const size_t end = spelling.find('-', 1);
  int year = 0;
  if (!absl::SimpleAtoi(spelling.substr(0, end), &year))
    return std::string(spelling);  // An infinity.
  CURVESUM_RETURN_IF_ERROR(Unless(year >= -4713 && year <= last_year, "it is out of range"));
  if (year > 0) return std::string(spelling);
  return absl::StrFormat("%04d%s BC", 1 - year, spelling.substr(end));
}

absl::Status RequireTextual(const SqlColumn& column, const OwnType& type, const NativeType& native,
                            std::string_view text) {
  std::string room;
  if (type.form == Form::kPoint)
    return Unless(table::PointInText(text).has_value(), "it is no point");
  if (type.form == Form::kMoney) {
    const std::string amount(table::AmountOfMoney(type, text, room).value_or(""));
    return Unless(table::MoneyOfAmount(type, amount, room) == text, "it is no amount of money");
  }
  if (type.form == Form::kBitString) {
    const auto size = static_cast<double>(text.size());
    return Unless(text.find_first_not_of("01") == std::string_view::npos &&
                      (native.name == "bit" ? size == native.Number(0, size)
                                            : size <= native.Number(0, size)),
                  "it is no string of that many bits");
  }
  if (native.IsAny({"name", "\"char\""}))
    CURVESUM_RETURN_IF_ERROR(
        Unless(text.size() <= (native.name == "name" ? 63 : 1), "it is too long"));
  if (!column.layout.members.empty()) return RequireMember(column.layout.members, text);
  CURVESUM_RETURN_IF_ERROR(Unless(!absl::StrContains(text, '\0'), "it has a NUL"));
  return column.layout.charset == "SQL_ASCII" ? absl::OkStatus()
                                              : RequireCharacters(column.layout.charset, text);
}

// Writes the text that PostgreSQL reads as a value, from its spelling.
class InputWriter {
 public:
  explicit InputWriter(const SqlColumn& column) : column_(column) {}

  absl::StatusOr<std::string> Write(const OwnType& type, const NativeType& native,
                                    std::string_view spelling) {
    using enum ValueType;
    CURVESUM_RETURN_IF_ERROR(RequireFit(type, native, spelling, /*usual_fraction=*/6));
    if (type.is_nested()) return Nested(type, native, spelling);
    switch (type.type) {
      case kHex:
        return "\\x" + absl::BytesToHexString(spelling);
      case kDate:
        return DayOf(spelling, 5874897);
      case kTimestamp:
        return DayOf(spelling, 294276);
      case kTime:
        CURVESUM_RETURN_IF_ERROR(
            Unless(spelling[2] == ':' && spelling[0] != '-' && spelling <= "24:00:00",
                   "it is no time of a day"));
        break;
      case kInterval:
        CURVESUM_RETURN_IF_ERROR(Unless(
            native.name.empty() || native.name == "interval" || native.name.ends_with("second"),
            "the type would cut it"));
        break;
      case kJson: {
        const JsonTraits traits = native.name == "jsonb" ? TraitsOfJson(spelling) : JsonTraits();
        CURVESUM_RETURN_IF_ERROR(Unless(!traits.has_nul, "it has a NUL"));
        CURVESUM_RETURN_IF_ERROR(Unless(!traits.has_repeated_name, "it has a name twice"));
        break;
      }
      case kText:
      case kChar:
        CURVESUM_RETURN_IF_ERROR(RequireTextual(column_, type, native, spelling));
        break;
      default:
        break;
    }
    return std::string(spelling);
  }

 private:
  // JSON can say much that the type cannot, so the text is read back.
  absl::StatusOr<std::string> Nested(const OwnType& type, const NativeType& native,
                                     std::string_view json) {
    CURVESUM_ASSIGN_OR_RETURN(std::string text,
                              type.is_list() ? Array(type, native, json) : Composite(type, json));
    std::string room;
    std::string part_room;
    const table::PartSpeller speller = [&](const OwnType& part, std::string_view printed) {
      return part.type == ValueType::kText
                 ? printed
                 : record::Respelled(TypeReadAs(part), printed, part_room);
    };
    CURVESUM_RETURN_IF_ERROR(
        Unless(SpellPostgresText(type, text, speller, room) == json, "it has another shape"));
    return text;
  }

  absl::StatusOr<std::string> Array(const OwnType& type, const NativeType& native,
                                    std::string_view json) {
    CURVESUM_RETURN_IF_ERROR(Unless(absl::ConsumePrefix(&json, "["), "it is no array"));
    const OwnType& part = type.parts[0];
    std::vector<std::string> items;
    std::vector<size_t> sizes;  // Those of other dimensions have to agree.
    for (; json != "]"; absl::ConsumePrefix(&json, ",")) {
      const std::string_view item = table::TakeJsonValue(json);
      const bool deeper = item[0] == '[' && (part.type != ValueType::kJson || part.is_struct());
      CURVESUM_ASSIGN_OR_RETURN(items.emplace_back(), deeper ? Array(type, native, item)
                                                             : Part(part, native, item, "NULL"));
      sizes.push_back(deeper ? last_size_ + 1 : 0);
    }
    CURVESUM_RETURN_IF_ERROR(Unless(
        std::ranges::all_of(sizes, [&](size_t size) { return size == sizes[0] && size != 1; }),
        "its arrays have different sizes, or are empty"));
    last_size_ = items.size();
    return absl::StrCat("{", absl::StrJoin(items, type.pattern.empty() ? "," : type.pattern), "}");
  }

  absl::StatusOr<std::string> Composite(const OwnType& type, std::string_view json) {
    CURVESUM_RETURN_IF_ERROR(Unless(absl::ConsumePrefix(&json, "{"), "it is no object"));
    std::vector<std::string> fields(type.parts.size());
    std::string room;
    for (; json != "}"; absl::ConsumePrefix(&json, ",")) {
      const auto part =
          std::ranges::find(type.parts, table::TakeJsonString(json, room), &OwnType::name);
      CURVESUM_RETURN_IF_ERROR(Unless(part != type.parts.end(), "it has another shape"));
      json.remove_prefix(1);
      CURVESUM_ASSIGN_OR_RETURN(fields[part - type.parts.begin()],
                                Part(*part, NativeType(), table::TakeJsonValue(json), ""));
    }
    return absl::StrCat("(", absl::StrJoin(fields, ","), ")");
  }

  absl::StatusOr<std::string> Part(const OwnType& type, const NativeType& native,
                                   std::string_view json, const char* null) {
    if (json == "null") return null;
    std::string room;
    std::string bytes;
    std::string_view spelling = json;
    if (json[0] == '"' && type.type != ValueType::kJson)
      spelling = table::TakeJsonString(json, room);
    if (type.type == ValueType::kHex)
      spelling = record::Respelled(type.type, spelling, bytes).value_or("");
    CURVESUM_ASSIGN_OR_RETURN(const std::string text, Write(type, native, spelling));
    return ItemOf(text);
  }

  const SqlColumn& column_;
  size_t last_size_ = 0;  // Of the array that was written last.
};

class Postgres final : public Dialect {
 public:
  std::string Name(std::string_view name) const override { return input::QuotedName(name); }

  absl::StatusOr<std::string> Literal(const SqlColumn& column,
                                      const SqlValue& value) const override {
    CURVESUM_ASSIGN_OR_RETURN(const std::string text, InputText(column, value));
    if (column.value_type() == ValueType::kBool) return value.spelling;
    // A float is read from its text, so that it is rounded once.
    const bool bare = column.value_type() == ValueType::kNumber && column.type->float_bits == 0 &&
                      column.native.name != "oid" &&
                      text.find_first_not_of("-.0123456789") == std::string::npos;
    return bare ? text : PostgresString(text);
  }

  // Few types have an `=` that tells all their values apart, and some have none. Each has its text.
  absl::StatusOr<std::string> Match(const SqlColumn& column, const SqlValue& value,
                                    Matching matching) const override {
    using enum ValueType;
    CURVESUM_ASSIGN_OR_RETURN(const std::string literal, Literal(column, value));
    const std::string name = Name(column.layout.name);
    // This gives a literal the column's type, without that type's name.
    const std::string typed =
        absl::StrCat("CASE WHEN false THEN ", name, " ELSE ", literal, " END");
    const std::string equal =
        absl::StrCat(name, " = ", column.type && column.type->is_struct() ? typed : literal);
    const ValueType type = column.value_type();
    const bool has_forms =
        type == kNumber && !column.type->integer && matching == Matching::kForm && value.is_native;
    if (type != kText && type != kChar && type != kJson && type != kInterval && !has_forms)
      return equal;

    // A month is equal to 30 days there.
    if (type == kInterval && !value.is_native) {
      return absl::StrCat(equal, " AND pg_catalog.date_trunc('month', ", name,
                          ") = pg_catalog.date_trunc('month', ", typed, ")");
    }
    const std::string start = matching == Matching::kKey ? equal + " AND " : "";
    if (type == kChar || (type == kText && column.native.IsAny({"text", "character varying"})))
      return absl::StrCat(start, equal, " COLLATE \"C\"");
    const std::string printed = value.is_native
                                    ? PostgresString(value.text.value_or(value.spelling))
                                : type == kText && column.native.name != "point"
                                    ? literal
                                    : absl::StrCat("pg_catalog.concat(", typed, ")");
    return absl::StrCat(start, value.spelling.empty() ? name + " IS NOT NULL AND " : "",
                        "pg_catalog.concat(", name, ") = ", printed, " COLLATE \"C\"");
  }

  // IS NULL would also hold for a composite of NULLs.
  std::string MatchNull(const SqlColumn& column) const override {
    if (!column.type || !column.type->is_struct()) return Dialect::MatchNull(column);
    return Name(column.layout.name) + " IS NOT DISTINCT FROM NULL";
  }

  std::string AnyOf(const SqlColumn& column,
                    std::span<const std::string> spellings) const override {
    std::vector<std::string> items;
    for (const std::string& spelling : spellings) {
      if (const absl::StatusOr<std::string> text = InputText(column, {spelling}); text.ok())
        items.push_back(ItemOf(*text));
    }
    if (items.empty()) return "";
    return absl::StrCat(Name(column.layout.name), " OPERATOR(pg_catalog.=) ANY (",
                        PostgresString(absl::StrCat("{", absl::StrJoin(items, ","), "}")), ")");
  }

 private:
  static absl::StatusOr<std::string> InputText(const SqlColumn& column, const SqlValue& value) {
    const OwnType type = column.type.value_or(OwnType());
    // Two enums of one name may have other members.
    if (value.is_native && type.type != ValueType::kHex &&
        (column.layout.members.empty() || type.is_nested()))
      return value.text.value_or(value.spelling);
    CURVESUM_ASSIGN_OR_RETURN(std::string text,
                              InputWriter(column).Write(type, column.native, value.spelling));
    // A day is not 24 hours where clocks change.
    const bool has_days =
        type.type == ValueType::kInterval && absl::StrContains(value.text.value_or(""), " day");
    const bool keeps_its_text = type.type == ValueType::kNumber || has_days ||
                                column.native.text == "json" || column.native.text == "jsonb";
    return keeps_its_text ? std::string(TextOf(type.type, value)) : text;
  }
};

}  // namespace

const Dialect& PostgresDialect() {
  static const Postgres dialect;
  return dialect;
}

}  // namespace curvesum::verify
