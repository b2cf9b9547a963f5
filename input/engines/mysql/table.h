// The rows of a table or a query of MySQL, each value whole or not at all.

#ifndef CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/engines/mysql/statement.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// What is known of a column before it is selected.
struct MysqlColumn {
  std::string charset = {};  // Empty unless it holds text.
  bool is_vector = false;

  // Other character sets have bytes that become '?', or two forms of one character.
  bool converts_exactly() const {
    return charset.empty() || charset == "latin1" || charset == "binary" ||
           charset.starts_with("utf");
  }
};

inline std::string MysqlName(std::string_view name) { return QuotedName(name, "`"); }

inline std::string FullName(const CatalogueEntry& table) {
  return absl::StrCat(MysqlName(table.schema), ".", MysqlName(table.name));
}

// As a literal, whatever the server makes of backslashes.
inline std::string TextLiteral(std::string_view text) {
  return absl::StrCat("_utf8mb4 X'", absl::BytesToHexString(text), "'");
}

// `from` is what follows FROM, and there is a column for each name of the description.
std::unique_ptr<TypedTable> NewMysqlTable(MysqlConnection connection, std::string from,
                                          std::vector<MysqlColumn> columns,
                                          TypedTable::Description description);

// For a query that is run as it stands, since all its columns convert exactly.
std::unique_ptr<TypedTable> NewMysqlTable(MysqlConnection connection,
                                          std::unique_ptr<MysqlStatement> query);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_
