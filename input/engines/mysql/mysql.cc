// The plugin that reads MySQL and MariaDB, with MariaDB's Connector/C.

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/engines/mysql/rules.h"
#include "curvesum/input/engines/mysql/statement.h"
#include "curvesum/input/engines/mysql/table.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {
namespace {

class Mysql final : public Database {
 public:
  explicit Mysql(MysqlConnection connection)
      : connection_(std::move(connection)),
        socket_(fcntl(mysql_get_socket(connection_.get()), F_DUPFD_CLOEXEC, 0)) {}

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(const MysqlRows current, Run("SELECT DATABASE()"));
    schema_ = current.empty() ? "" : current[0][0];
    if (schema_.empty()) return absl::InvalidArgumentError("the URL names no database");
    CURVESUM_ASSIGN_OR_RETURN(const MysqlRows rows, Run(R"(
        SELECT table_name, LOWER(table_type), engine FROM information_schema.tables
        WHERE table_schema = DATABASE())"));
    std::vector<CatalogueEntry> tables;
    for (const std::vector<std::string>& row : rows) {
      const bool versioned = row[1] == "system versioned";
      const bool listed = versioned || row[1] == "base table";
      tables.push_back({schema_, row[0], true, listed, listed ? "" : row[1]});
      engines_[row[0]] = row[2];
      if (versioned) versioned_.insert(row[0]);
    }
    return tables;
  }

  // Only a user who may read every table is told that one does not exist. That holds whether the
  // right comes from a role, a pattern or a global grant.
  absl::Status RequireWholeCatalogue() override {
    const std::string absent = FullName({schema_, "curvesum: no such table", true, true});
    if (!absl::IsPermissionDenied(Run("SELECT 1 FROM " + absent).status())) return absl::OkStatus();
    return absl::PermissionDeniedError(
        absl::StrCat("the user lacks SELECT on the whole database, so the server may hide some "
                     "tables; grant SELECT ON ",
                     MysqlName(schema_), ".*, or name the tables with --tables"));
  }

  // A snapshot does not hide DROP PARTITION or RENAME TABLE. So the tables are locked against those
  // first, and the snapshot starts with the first row that is read from each engine.
  absl::Status Hold(const ChosenTables& tables) override {
    CURVESUM_RETURN_IF_ERROR(Run("START TRANSACTION").status());
    std::map<std::string, const CatalogueEntry*> first_of_engine;
    for (const bool listed : {true, false}) {  // A view may read rows even so.
      for (const CatalogueEntry& table : tables.read) {
        if (table.listed != listed) continue;
        CURVESUM_RETURN_IF_ERROR(Touch(table, 0));
        if (listed) first_of_engine.emplace(engines_[table.name], &table);
      }
    }
    for (const auto& [engine, table] : first_of_engine) CURVESUM_RETURN_IF_ERROR(Touch(*table, 1));
    return ListColumns(tables.read);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        bool /*narrow*/) override {
    const std::string name = FullName(table);
    TypedTable::Description description = {.may_be_empty = true};
    if (versioned_.contains(table.name)) description.not_compared = {{"history of", table.name}};
    // The catalogue shows invisible columns, which * leaves out, but hides those that are denied.
    description.hidden_columns =
        MysqlStatement::Prepare(connection_, "SELECT * FROM " + name).status();
    if (!absl::IsPermissionDenied(description.hidden_columns))
      CURVESUM_RETURN_IF_ERROR(description.hidden_columns);
    // So a denied column that is invisible shows only in that the table as a whole is denied.
    if (table.listed && absl::IsPermissionDenied(Run("SHOW CREATE TABLE " + name).status())) {
      description.hidden_columns = absl::PermissionDeniedError(
          "the user has only some columns granted, so others may be denied unseen; list those to "
          "read with --columns");
    }
    std::vector<MysqlColumn> columns;
    for (const std::vector<std::string>& row : columns_[table.name]) {
      description.names.push_back(row[1]);
      description.native_types.push_back(row[5]);
      columns.push_back({row[4], row[3] == "vector"});
      if (row[2] == "PRI") description.key.push_back(row[1]);
    }
    return NewMysqlTable(connection_, name, std::move(columns), std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    // Only without a character set for results does the server name each column's own.
    CURVESUM_RETURN_IF_ERROR(Run("SET character_set_results = NULL").status());
    CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<MysqlStatement> unconverted,
                              MysqlStatement::Prepare(connection_, sql));
    CURVESUM_RETURN_IF_ERROR(Run("SET character_set_results = utf8mb4").status());
    if (unconverted->columns().empty()) return NotAQuery();
    CURVESUM_ASSIGN_OR_RETURN(
        const MysqlRows collations,
        Run("SELECT id, character_set_name FROM information_schema.collations"));
    std::map<std::string, std::string> charsets;
    for (const std::vector<std::string>& row : collations) charsets[row[0]] = row[1];
    std::vector<MysqlColumn> columns;
    TypedTable::Description description;
    for (const MysqlStatement::Column& column : unconverted->columns()) {
      columns.push_back({charsets[absl::StrCat(column.collation)]});
      description.names.push_back(column.name);
    }
    // The query takes its locks, and then its snapshot, when it is first run.
    CURVESUM_RETURN_IF_ERROR(Run("START TRANSACTION").status());
    if (!std::ranges::all_of(columns, &MysqlColumn::converts_exactly)) {
      // The line end closes a comment.
      return NewMysqlTable(connection_, absl::StrCat("(", sql, "\n) AS q"), std::move(columns),
                           std::move(description));
    }
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<MysqlStatement> query,
                              MysqlStatement::Prepare(connection_, sql));
    return NewMysqlTable(connection_, std::move(query));
  }

  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    if (!table.listed) return std::nullopt;
    return rules_.Of(connection_.get(), table);
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    return EstimateMysqlRows(connection_.get(), table);
  }

  void Interrupt() override { shutdown(socket_.number(), SHUT_RDWR); }

 private:
  absl::StatusOr<MysqlRows> Run(const std::string& sql) const {
    return RunOnMysql(connection_.get(), sql);
  }

  // A query of the catalogue costs more than reading a small table does, so one serves many.
  absl::Status ListColumns(std::span<const CatalogueEntry> tables) {
    constexpr size_t kTablesInAQuery = 500;
    for (size_t first = 0; first < tables.size(); first += kTablesInAQuery) {
      std::set<std::string> names;
      for (size_t i = first; i < std::min(first + kTablesInAQuery, tables.size()); ++i)
        names.insert(tables[i].name);
      const auto add = [](std::string* out, const std::string& name) { *out += TextLiteral(name); };
      const std::string sql = absl::StrCat(R"(
          SELECT table_name, column_name, column_key, data_type, character_set_name, column_type,
                 ordinal_position
          FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name IN ()",
                                           absl::StrJoin(names, ", ", add), ")");
      CURVESUM_ASSIGN_OR_RETURN(MysqlRows rows, Run(sql));
      // The server's buffer for sorting may be too small for long types.
      std::ranges::sort(rows, {}, [](const std::vector<std::string>& row) {
        return std::pair<size_t, std::string_view>(row[6].size(), row[6]);
      });
      for (std::vector<std::string>& row : rows) {
        // The comparison may ignore case.
        if (names.contains(row[0])) columns_[row[0]].push_back(std::move(row));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Touch(const CatalogueEntry& table, int rows) const {
    return AtTable(table,
                   Run(absl::StrCat("SELECT 1 FROM ", FullName(table), " LIMIT ", rows)).status());
  }

  MysqlConnection connection_;
  Descriptor socket_;  // A copy, which stays valid when the library closes its own.
  std::string schema_;
  std::map<std::string, std::string> engines_;  // Of each table.
  std::map<std::string, MysqlRows> columns_;    // Of each table that is held.
  std::set<std::string> versioned_;
  MysqlRules rules_;
};

absl::StatusOr<std::unique_ptr<Database>> Connect(const DatabaseAddress& address) {
  CURVESUM_ASSIGN_OR_RETURN(MysqlConnection connection, ConnectToMysql(address));
  return std::make_unique<Mysql>(std::move(connection));
}

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connect;

}  // namespace curvesum::input
