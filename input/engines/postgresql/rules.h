#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_RULES_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_RULES_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {

// Reads the rules of tables. The catalogue is asked once, for them all.
class PostgresRules {
 public:
  // `name` is the table's in SQL. The result lacks its key.
  absl::StatusOr<TableRules> Of(PostgresConnection& connection, const std::string& oid,
                                const std::string& name);

 private:
  absl::Status Load(PostgresConnection& connection);

  bool loaded_ = false;
  // By the oid of a table.
  std::map<std::string, std::vector<std::string>> not_null_;
  std::map<std::string, PostgresConnection::Rows> sequences_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_RULES_H_
