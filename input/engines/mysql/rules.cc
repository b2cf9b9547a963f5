#include "curvesum/input/engines/mysql/rules.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/mysql/table.h"
#include "curvesum/table/own_type.h"

namespace curvesum::input {
namespace {

constexpr const char* kEngineWithoutTransactions = R"(
    SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
    WHERE table_schema = DATABASE() AND table_name = $0 AND transactions <> 'YES')";

// Their actions are not shown to each user who may only read.
constexpr const char* kForeignKeys = R"(
    SELECT ordinal_position, table_schema, table_name, referenced_table_schema, referenced_table_name,
           column_name, referenced_column_name
    FROM information_schema.key_column_usage
    WHERE referenced_table_name IS NOT NULL AND (table_schema = DATABASE() AND table_name = $0 OR
          referenced_table_schema = DATABASE() AND referenced_table_name = $0)
    ORDER BY table_schema, table_name, constraint_name, ordinal_position)";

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
  TableRules rules = {.engine = table::Engine::kMysql};
  for (const MysqlRequiredColumn& column : columns) {
    rules.not_null.push_back(column.name);
    if (column.in_key) rules.key.push_back(column.name);
    if (column.auto_increment)
      CURVESUM_RETURN_IF_ERROR(CheckCounter(mysql, table, column.name, rules));
  }
  return rules;
}

absl::StatusOr<TableLayout> MysqlLayoutOf(MYSQL* mysql, const CatalogueEntry& table) {
  const auto ask = [&](const char* sql) {
    return RunOnMysql(mysql, absl::Substitute(sql, TextLiteral(table.name)));
  };
  TableLayout layout = {.name = {table.schema, table.name}};
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows engine, ask(kEngineWithoutTransactions));
  if (!engine.empty())
    layout.refusal = absl::StrCat("its engine ", engine[0][0], " has no transactions");

  // MySQL's rows come by index, each in its order. An index on an expression has no column there.
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows keys,
                            RunOnMysql(mysql, "SHOW KEYS FROM " + FullName(table)));
  for (const std::vector<std::string>& row : keys) {
    if (row[1] != "0") continue;
    if (row[3] == "1") layout.uniques.emplace_back();
    layout.uniques.back().columns.push_back(row[4]);
  }

  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows references, ask(kForeignKeys));
  std::vector<TableLayout::ForeignKey>& all = layout.foreign_keys;
  for (const std::vector<std::string>& row : references) {
    if (row[0] == "1" || all.empty())
      all.push_back({.child = {row[1], row[2]}, .parent = {row[3], row[4]}, .may_cascade = true});
    all.back().child_columns.push_back(row[5]);
    all.back().parent_columns.push_back(row[6]);
  }
  return layout;
}

absl::StatusOr<uint64_t> EstimateMysqlRows(MYSQL* mysql, const CatalogueEntry& table) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows rows, Statistic(mysql, "table_rows", table));
  return CountIn(rows);
}

}  // namespace curvesum::input
