#include "curvesum/input/engines/mysql/rules.h"

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/mysql/table.h"

namespace curvesum::input {
namespace {

// MySQL would otherwise answer from statistics that may be a day old. MariaDB skips the comment.
absl::StatusOr<MysqlRows> Statistic(MYSQL* mysql, std::string_view name,
                                    const CatalogueEntry& table) {
  CURVESUM_RETURN_IF_ERROR(
      RunOnMysql(mysql, "SET @unused = 0 /*!80003 , information_schema_stats_expiry = 0 */")
          .status());
  return RunOnMysql(mysql, absl::StrCat("SELECT ", name,
                                        " FROM information_schema.tables WHERE table_schema = "
                                        "DATABASE() AND table_name = ",
                                        TextLiteral(table.name)));
}

// The counter is read last, so that a writer can only have moved it further ahead.
absl::Status CheckCounter(MYSQL* mysql, const CatalogueEntry& table, const std::string& column,
                          TableRules& rules) {
  const absl::StatusOr<MysqlRows> reached =
      RunOnMysql(mysql, absl::StrCat("SELECT MAX(", MysqlName(column), ") FROM ", FullName(table)));
  if (absl::IsPermissionDenied(reached.status())) {
    rules.unreadable_counters.push_back(absl::StrCat(table.name, ".", column));
    return absl::OkStatus();
  }
  CURVESUM_RETURN_IF_ERROR(reached.status());
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows next, Statistic(mysql, "auto_increment", table));
  if (CountIn(next) != 0 && CountIn(next) <= CountIn(*reached))
    rules.late_counters.push_back({column, "AUTO_INCREMENT", next[0][0], (*reached)[0][0]});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TableRules> MysqlRulesOf(MYSQL* mysql, const CatalogueEntry& table,
                                        std::span<const MysqlRequiredColumn> columns) {
  TableRules rules = {.engine = "mysql"};
  for (const MysqlRequiredColumn& column : columns) {
    rules.not_null.push_back(column.name);
    if (column.in_key) rules.key.push_back(column.name);
    if (column.auto_increment)
      CURVESUM_RETURN_IF_ERROR(CheckCounter(mysql, table, column.name, rules));
  }
  return rules;
}

absl::StatusOr<uint64_t> EstimateMysqlRows(MYSQL* mysql, const CatalogueEntry& table) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows rows, Statistic(mysql, "table_rows", table));
  return CountIn(rows);
}

}  // namespace curvesum::input
