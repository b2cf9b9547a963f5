#ifndef CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {

struct MysqlRequiredColumn {
  std::string name;
  bool in_key = false;
  bool auto_increment = false;
};

// The rules of a table, given its columns that are NOT NULL.
absl::StatusOr<TableRules> MysqlRulesOf(MYSQL* mysql, const CatalogueEntry& table,
                                        std::span<const MysqlRequiredColumn> columns);

// Without its columns.
absl::StatusOr<TableLayout> MysqlLayoutOf(MYSQL* mysql, const CatalogueEntry& table);

absl::StatusOr<uint64_t> EstimateMysqlRows(MYSQL* mysql, const CatalogueEntry& table);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_RULES_H_
