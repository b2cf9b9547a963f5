#include "curvesum/table/exported_bytes.h"

#include <cstddef>
#include <cstdint>

#include "curvesum/record/hex.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {

std::optional<std::string_view> BytesOfMysqlJson(std::string_view text, std::string& room) {
  record::TextCursor cursor(text);
  if (!cursor.Take("base64:type") || cursor.TakeDigits().empty() || !cursor.Take(':'))
    return std::nullopt;
  return record::Respelled(ValueType::kBase64, cursor.rest(), room);
}

std::optional<std::string_view> BytesOfSqliteJson(std::string_view text, std::string& room) {
  room.clear();
  for (size_t at = 0; at < text.size(); ++at) {
    const auto first = static_cast<uint8_t>(text[at]);
    if (first >= 0x80 && (first >> 1 != 0xc2 >> 1 || ++at == text.size())) return std::nullopt;
    room += static_cast<char>(first < 0x80 ? first : first << 6 | (text[at] & 0x3f));
  }
  return room;
}

std::optional<std::string_view> BytesOfDuckdbText(std::string_view text, std::string& room) {
  room.clear();
  for (size_t at = 0; at < text.size(); ++at) {
    room += text[at];
    if (text[at] != '\\') continue;
    if (text.substr(at + 1, 1) != "x" ||
        record::DecodeHexPairs(text.substr(at + 2, 2), &room.back()) != 2)
      return std::nullopt;
    at += 3;
  }
  return room;
}

bool HasTwoExports(const OwnType& type, bool from_json) {
  if (type.type == ValueType::kJson) {
    return from_json && !type.is_nested() && type.engine != Engine::kNone &&
           type.engine != Engine::kSqlite;
  }
  return type.form == OwnType::Form::kBits ||
         (type.type == ValueType::kHex && type.engine != Engine::kNone &&
          type.engine != Engine::kPostgresql);
}

bool LooksUsual(const OwnType& type, std::string_view text) {
  if (type.type == ValueType::kJson) return text.starts_with("\"{") || text.starts_with("\"[");
  // PostgreSQL's hex has the same start as an escape of DuckDB's, but is in lower case.
  if (type.engine == Engine::kDuckdb && text.starts_with("\\x") &&
      text.find_first_of("ABCDEF") != std::string_view::npos)
    return false;
  std::string room;
  const bool number = type.form == OwnType::Form::kBits && !text.starts_with("0x");
  return record::Respelled(number ? ValueType::kNumber : ValueType::kHex, text, room).has_value();
}

}  // namespace curvesum::table
