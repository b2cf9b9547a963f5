// The rows of a table or a query of MySQL, each value whole or not at all.

#ifndef CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/session.h"
#include "curvesum/input/engines/mysql/statement.h"
#include "curvesum/input/engines/user_sql.h"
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

// What is read.
struct MysqlReading {
  std::string subject;  // These two are as for MysqlSession::WorkOn.
  std::string table = {};
  std::string from = {};                  // What follows FROM.
  std::vector<MysqlColumn> columns = {};  // One for each name of the description.
  UserSql sql = {};
  // In place of the last three, a query that is run as it stands, since its columns convert
  // exactly.
  std::shared_ptr<MysqlStatement> query = {};
};

std::unique_ptr<TypedTable> NewMysqlTable(std::shared_ptr<MysqlSession> session,
                                          MysqlReading reading,
                                          TypedTable::Description description);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_TABLE_H_
