#ifndef CURVESUM_TABLE_EXPORTED_BYTES_H_
#define CURVESUM_TABLE_EXPORTED_BYTES_H_

#include <optional>
#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// The engines' own ways to write bytes. Each result lies in `room`.

// MySQL's JSON: base64:type15:AP8=
std::optional<std::string_view> BytesOfMysqlJson(std::string_view text, std::string& room);

// SQLite's JSON, which has a character up to U+00FF for each byte.
std::optional<std::string_view> BytesOfSqliteJson(std::string_view text, std::string& room);

// DuckDB's text: A\x00B
std::optional<std::string_view> BytesOfDuckdbText(std::string_view text, std::string& room);

// Whether an export of that column may be in its engine's own way or in a usual one, which some
// values cannot tell apart. Usual are hex for bytes, decimal for bits, and for a JSON value in JSON
// a string that holds it. Strings must then have kept their quotes.
bool HasTwoExports(const OwnType& type, bool from_json);

// For such a column, whether this value can be in the usual way.
bool LooksUsual(const OwnType& type, std::string_view text);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_EXPORTED_BYTES_H_
