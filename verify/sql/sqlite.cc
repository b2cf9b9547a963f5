// SQLite's names and values.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <set>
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
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/fit.h"

namespace curvesum::verify {
namespace {

using Storage = SqlValue::Storage;

enum class Affinity : uint8_t { kInteger, kText, kNone, kReal, kNumeric };

Affinity AffinityOf(const SqlColumn& column) {
  const auto has = [&](std::string_view part) {
    return absl::StrContains(column.native.text, part);
  };
  if (has("int")) return Affinity::kInteger;
  if (has("char") || has("clob") || has("text")) return Affinity::kText;
  if (has("blob") || column.native.text.empty() || (column.strict && has("any")))
    return Affinity::kNone;
  return has("real") || has("floa") || has("doub") ? Affinity::kReal : Affinity::kNumeric;
}

// SQLite has no escapes, and its shell drops a CR. So each such character is written as a mark that
// the text lacks, and put back. A chain of || could be too deep.
std::string SqliteString(std::string_view text) {
  if (!IsUtf8(text)) return absl::StrCat("CAST(", HexLiteral(text), " AS TEXT)");
  if (Printable(text) == text) return input::QuotedName(text, "'");
  std::string mark = "{#";
  while (absl::StrContains(text, mark)) mark += '#';
  std::string marked;
  std::set<uint32_t> codes;
  ForEachCharacter(text, [&](std::string_view character) {
    if (Printable(character) == character) {
      marked += character;
    } else {
      absl::StrAppend(&marked, mark, *codes.insert(CodeOf(character)).first, "}");
    }
  });
  if (codes.size() > 16)
    return absl::StrCat("CAST(", HexLiteral(text), " AS TEXT)");  // Old parsers nest little.
  std::string sql = input::QuotedName(marked, "'");
  for (const uint32_t code : codes)
    sql = absl::StrCat("replace(", sql, ", '", mark, code, "}', char(", code, "))");
  return sql;
}

// Not every release reads digits as the nearest float, but each divides and multiplies rightly.
std::string RealOf(std::string_view spelling) {
  if (spelling.ends_with("Infinity")) return spelling[0] == '-' ? "-9e999" : "9e999";
  std::string digits(spelling);
  const size_t places = std::erase(digits, '.') != 0 ? spelling.size() - spelling.find('.') - 1 : 0;
  int64_t whole = 0;
  if (places <= 15 && digits.size() <= 15 && absl::SimpleAtoi(digits, &whole))
    return places == 0 ? digits + ".0"
                       : absl::StrCat("(", whole, " / 1", std::string(places, '0'), ".0)");

  double value = 0;
  std::from_chars(spelling.data(), spelling.data() + spelling.size(), value);
  int exponent = 0;
  std::string sql =
      absl::StrCat("(1.0 * ", static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53)));
  for (exponent -= 53; exponent != 0;) {
    const int step = std::clamp(exponent, -62, 62);
    absl::StrAppend(&sql, step < 0 ? " / " : " * ", int64_t{1} << std::abs(step));
    exponent -= step;
  }
  return absl::StrCat(sql, " /* ", value, " */)");
}

// The class in which the column keeps the value as it is spelled.
absl::StatusOr<Storage> StorageFor(const SqlColumn& column, const SqlValue& value) {
  const std::string& spelling = value.spelling;
  const ValueType type = column.value_type();
  const Affinity affinity = AffinityOf(column);
  if (type == ValueType::kHex || (value.storage == Storage::kBlob && !column.strict))
    return Storage::kBlob;
  if (type == ValueType::kBool && IsSpelling(type, spelling)) return Storage::kInteger;
  std::string room;
  CURVESUM_RETURN_IF_ERROR(
      Unless(type == ValueType::kText || type == ValueType::kNumber ||
                 record::Respelled(type, spelling, room).value_or(spelling) == spelling,
             "it would be read back in another spelling"));

  const bool is_numeric = affinity != Affinity::kText && affinity != Affinity::kNone;
  const bool wants_number = value.storage == Storage::kInteger || value.storage == Storage::kReal;
  if ((is_numeric || (affinity == Affinity::kNone && wants_number)) &&
      spelling != record::kNotANumber && IsSpelling(ValueType::kNumber, spelling)) {
    const bool is_real = IsSpelling(ValueType::kFloat64, spelling);
    int64_t integer = 0;
    if (affinity != Affinity::kReal && (is_numeric || value.storage != Storage::kReal) &&
        absl::SimpleAtoi(spelling, &integer))
      return Storage::kInteger;
    CURVESUM_RETURN_IF_ERROR(Unless(is_real || !is_numeric, "it would be rounded"));
    CURVESUM_RETURN_IF_ERROR(
        Unless(!column.strict || affinity != Affinity::kInteger, "it is no integer of 64 bits"));
    return is_real ? Storage::kReal : Storage::kText;
  }
  if (!is_numeric) return Storage::kText;
  CURVESUM_RETURN_IF_ERROR(
      Unless(!wants_number || !IsSpelling(ValueType::kBool, spelling),
             "it would be stored as text; for 0 and 1, give the column the --type bool"));
  const std::string_view number =
      record::Respelled(ValueType::kNumber, absl::StripAsciiWhitespace(spelling), room)
          .value_or("-");
  CURVESUM_RETURN_IF_ERROR(Unless(!absl::ascii_isdigit(number.back()), "it would become a number"));
  CURVESUM_RETURN_IF_ERROR(Unless(!column.strict, "it is no number"));
  return Storage::kText;
}

class Sqlite final : public Dialect {
 public:
  std::string Name(std::string_view name) const override { return input::QuotedName(name); }

  absl::StatusOr<std::string> Literal(const SqlColumn& column,
                                      const SqlValue& value) const override {
    CURVESUM_ASSIGN_OR_RETURN(const Storage storage,
                              value.is_native ? value.storage : StorageFor(column, value));
    std::string_view text = value.spelling;
    if (value.is_native && value.text) text = *value.text;
    if (!value.is_native && column.value_type() == ValueType::kJson && storage == Storage::kText)
      text = TextOf(ValueType::kJson, value);
    if (storage == Storage::kBlob) return HexLiteral(text);
    if (storage == Storage::kReal) return RealOf(value.spelling);
    if (storage == Storage::kInteger)
      return text == "true" || text == "false" ? std::string(text == "true" ? "1" : "0")
                                               : std::string(text);
    std::string literal = SqliteString(text);
    CURVESUM_RETURN_IF_ERROR(
        Unless(!literal.starts_with("CAST") || !column.layout.charset.starts_with("UTF-16"),
               "its bytes cannot be written to a file in UTF-16"));
    return literal;
  }

  absl::StatusOr<std::string> Match(const SqlColumn& column, const SqlValue& value,
                                    Matching matching) const override {
    CURVESUM_ASSIGN_OR_RETURN(const std::string literal, Literal(column, value));
    const std::string name = Name(column.layout.name);
    const std::string equal = absl::StrCat(name, " = ", literal);
    const Storage storage =
        value.is_native ? value.storage : StorageFor(column, value).value_or(Storage::kText);
    if (storage == Storage::kText)
      return absl::StrCat(matching == Matching::kKey ? equal + " AND " : "", equal,
                          " COLLATE BINARY");
    if (storage == Storage::kBlob || matching != Matching::kForm || !value.is_native ||
        AffinityOf(column) != Affinity::kNone)
      return equal;
    return absl::StrCat(equal, " AND typeof(", name,
                        storage == Storage::kReal ? ") = 'real'" : ") = 'integer'");
  }

  // Any column may hold a spelling in any class.
  std::string AnyOf(const SqlColumn& column,
                    std::span<const std::string> spellings) const override {
    std::vector<std::string> literals;
    for (const std::string& spelling : spellings) {
      literals.insert(literals.end(), {SqliteString(spelling), HexLiteral(spelling)});
      int64_t integer = 0;
      if (column.value_type() == ValueType::kBool)
        literals.emplace_back(spelling == "true" ? "1" : "0");
      if (absl::SimpleAtoi(spelling, &integer)) literals.push_back(absl::StrCat(integer));
      if ((spelling.size() > 15 || absl::StrContains(spelling, '.')) &&
          IsSpelling(ValueType::kFloat64, spelling))
        literals.push_back(RealOf(spelling));
    }
    if (literals.empty()) return "";
    return absl::StrCat(Name(column.layout.name), " IN (", absl::StrJoin(literals, ", "), ")");
  }
};

}  // namespace

const Dialect& SqliteDialect() {
  static const Sqlite dialect;
  return dialect;
}

}  // namespace curvesum::verify
