#ifndef CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_

#include <cstdint>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {

// Reads the rules of tables. From the second table on, the catalogue is asked once for them all.
class MysqlRules {
 public:
  absl::StatusOr<TableRules> Of(MYSQL* mysql, const CatalogueEntry& table);

 private:
  int queries_ = 0;
  std::map<std::string, MysqlRows> columns_;  // Of each table, those that are NOT NULL.
};

absl::StatusOr<uint64_t> EstimateMysqlRows(MYSQL* mysql, const CatalogueEntry& table);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_
