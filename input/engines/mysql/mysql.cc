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
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/engines/mysql/replication.h"
#include "curvesum/input/engines/mysql/rules.h"
#include "curvesum/input/engines/mysql/session.h"
#include "curvesum/input/engines/mysql/statement.h"
#include "curvesum/input/engines/mysql/table.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {
namespace {

class Mysql final : public Database {
 public:
  explicit Mysql(std::shared_ptr<MysqlSession> session)
      : session_(std::move(session)),
        socket_(fcntl(mysql_get_socket(session_->handle()), F_DUPFD_CLOEXEC, 0)) {}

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
    absl::Status status = LockAndStart(tables.read);
    // The server ends a deadlock by taking all our locks.
    while (absl::IsAborted(status) &&
           session_->waits().TryAgain("the tables", [] { return ""; }).ok())
      status = LockAndStart(tables.read);
    CURVESUM_RETURN_IF_ERROR(status);
    std::vector<std::string> held;
    for (const CatalogueEntry& table : tables.read) {
      if (failures_[table.name].ok()) held.push_back(table.name);
    }
    session_->WorkOn("the catalogue");
    return ListColumns(held);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        const InputOptions& options) override {
    CURVESUM_RETURN_IF_ERROR(failures_[table.name]);
    const std::string name = FullName(table);
    MysqlReading reading = {SubjectOf(table), table.name, name};
    session_->WorkOn(reading.subject, reading.table);
    TypedTable::Description description = {.may_be_empty = true};
    if (versioned_.contains(table.name)) description.not_compared = {{"history of", table.name}};
    // The catalogue shows invisible columns, which * leaves out, but hides those that are denied.
    description.hidden_columns = session_->Prepare("SELECT * FROM " + name).status();
    if (!absl::IsPermissionDenied(description.hidden_columns))
      CURVESUM_RETURN_IF_ERROR(description.hidden_columns);
    // So a denied column that is invisible shows only in that the table as a whole is denied.
    if (table.listed && absl::IsPermissionDenied(Run("SHOW CREATE TABLE " + name).status())) {
      description.hidden_columns = absl::PermissionDeniedError(
          "the user has only some columns granted, so others may be denied unseen; list those to "
          "read with --columns");
    }
    for (const std::vector<std::string>& row : columns_[table.name]) {
      description.names.push_back(row[1]);
      description.native_types.push_back(row[5]);
      reading.columns.push_back({row[4], row[3] == "vector"});
      if (row[2] == "PRI") description.key.push_back(row[1]);
    }
    if (UserSql::IsIn(options)) CURVESUM_RETURN_IF_ERROR(AddUserSql(options, reading, description));
    return NewMysqlTable(session_, std::move(reading), std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    MysqlReading reading = {"a table of the query"};
    session_->WorkOn(reading.subject);
    TypedTable::Description description;
    CURVESUM_ASSIGN_OR_RETURN(reading.columns, Describe(sql, description.names));
    if (reading.columns.empty()) return NotAQuery();
    // The query takes its locks, and then its snapshot, when it is first run.
    CURVESUM_RETURN_IF_ERROR(Run("START TRANSACTION").status());
    // The line end closes a comment.
    reading.from = absl::StrCat("(", sql, "\n) AS q");
    if (std::ranges::all_of(reading.columns, &MysqlColumn::converts_exactly)) {
      CURVESUM_ASSIGN_OR_RETURN(reading.query, session_->Prepare(sql));
      std::ranges::transform(reading.query->columns(), description.names.begin(),
                             &MysqlStatement::Column::name);
    }
    return NewMysqlTable(session_, std::move(reading), std::move(description));
  }

  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    if (!writes_) writes_ = CountMysqlWrites(session_->handle()).value_or(UINT64_MAX);
    if (!table.listed) return std::nullopt;
    std::vector<MysqlRequiredColumn> required;
    for (const std::vector<std::string>& row : columns_[table.name]) {
      if (row[7] == "NO")
        required.push_back({row[1], row[2] == "PRI", absl::StrContains(row[8], "auto_increment")});
    }
    return MysqlRulesOf(session_->handle(), table, required);
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    return EstimateMysqlRows(session_->handle(), table);
  }

  absl::StatusOr<TableLayout> LayoutOf(const CatalogueEntry& table) override {
    CURVESUM_ASSIGN_OR_RETURN(TableLayout layout, MysqlLayoutOf(session_->handle(), table));
    for (const std::vector<std::string>& row : columns_[table.name]) {
      const auto has = [&](std::string_view words) {
        return absl::StrContainsIgnoreCase(row[8], words);
      };
      layout.columns.push_back(
          {.name = row[1],
           .generated = has("stored generated") || has("virtual generated"),
           .required = row[7] == "NO" && row[9] == "1" && !has("auto_increment"),
           .renews = has("on update"),
           .counts = has("auto_increment"),
           .ignores_case = row[10].ends_with("_ci"),
           .charset = row[4]});
    }
    return layout;
  }

  absl::StatusOr<bool> WasWritten() override {
    CURVESUM_ASSIGN_OR_RETURN(const uint64_t now, CountMysqlWrites(session_->handle()));
    return writes_ && now > *writes_;
  }

  bool can_renew() const override { return true; }
  absl::Status Release() override { return Run("ROLLBACK").status(); }

  absl::Status Renew(const CatalogueEntry& table, bool for_scan) override {
    CURVESUM_RETURN_IF_ERROR(LockAndStart({&table, 1}));
    CURVESUM_RETURN_IF_ERROR(failures_[table.name]);
    if (!for_scan && columns_.contains(table.name)) return absl::OkStatus();
    columns_.erase(table.name);
    return ListColumns({&table.name, 1});
  }

  absl::StatusOr<std::vector<Feed>> FeedsOf(const CatalogueEntry& table, bool of_copy) override {
    return MysqlFeedsOf(session_->handle(), table, of_copy);
  }

  absl::Status Recover() override { return session_->Recover(); }

  bool counts_its_bytes() const override { return true; }

  void Interrupt() override { shutdown(socket_.number(), SHUT_RDWR); }

 private:
  absl::StatusOr<MysqlRows> Run(const std::string& sql) const { return session_->Run(sql); }

  // Fails only if the transaction is lost.
  absl::Status LockAndStart(std::span<const CatalogueEntry> tables) {
    CURVESUM_RETURN_IF_ERROR(Run("START TRANSACTION").status());
    const auto touch = [&](const CatalogueEntry& table, int rows) {
      session_->WorkOn(SubjectOf(table), table.name);
      const absl::Status& status = failures_[table.name] = session_->Touch(FullName(table), rows);
      return absl::IsAborted(status) || absl::IsUnavailable(status) || absl::IsCancelled(status)
                 ? status
                 : absl::OkStatus();
    };
    for (const bool listed : {true, false}) {  // A view may read rows even so.
      for (const CatalogueEntry& table : tables) {
        if (table.listed == listed) CURVESUM_RETURN_IF_ERROR(touch(table, 0));
      }
    }
    std::set<std::string> started;  // The engines.
    for (const CatalogueEntry& table : tables) {
      if (!table.listed || !failures_[table.name].ok() || started.contains(engines_[table.name]))
        continue;
      CURVESUM_RETURN_IF_ERROR(touch(table, 1));
      if (failures_[table.name].ok()) started.insert(engines_[table.name]);
    }
    return absl::OkStatus();
  }

  // The columns of a statement, whose names are added to `names`.
  absl::StatusOr<std::vector<MysqlColumn>> Describe(const std::string& sql,
                                                    std::vector<std::string>& names) {
    // Only without a character set for results does the server name each column's own.
    CURVESUM_RETURN_IF_ERROR(Run("SET character_set_results = NULL").status());
    const absl::StatusOr<std::shared_ptr<MysqlStatement>> unconverted = session_->Prepare(sql);
    if (!Run("SET character_set_results = utf8mb4").ok()) Interrupt();
    CURVESUM_RETURN_IF_ERROR(unconverted.status());
    if (charsets_.empty()) {
      CURVESUM_ASSIGN_OR_RETURN(
          const MysqlRows collations,
          Run("SELECT id, character_set_name FROM information_schema.collations"));
      for (const std::vector<std::string>& row : collations) charsets_[row[0]] = row[1];
    }
    std::vector<MysqlColumn> columns;
    for (const MysqlStatement::Column& column : (*unconverted)->columns()) {
      columns.push_back({charsets_[absl::StrCat(column.collation)]});
      names.push_back(column.name);
    }
    return columns;
  }

  absl::Status AddUserSql(const InputOptions& options, MysqlReading& reading,
                          TypedTable::Description& description) {
    const auto check = [&](const std::string& sql) { return session_->Prepare(sql).status(); };
    CURVESUM_ASSIGN_OR_RETURN(reading.sql,
                              UserSql::Of(options, reading.from, description.names, check));
    for (const auto& [position, expression] : reading.sql.expressions()) {
      std::vector<std::string> names;
      CURVESUM_ASSIGN_OR_RETURN(
          const std::vector<MysqlColumn> columns,
          Describe(absl::StrCat("SELECT ", expression, " FROM ", reading.from), names));
      reading.columns[position] = columns.at(0);
      description.native_types[position].clear();
    }
    return absl::OkStatus();
  }

  // A query of the catalogue costs more than reading a small table does, so one serves many.
  absl::Status ListColumns(std::span<const std::string> tables) {
    constexpr size_t kTablesInAQuery = 500;
    for (size_t first = 0; first < tables.size(); first += kTablesInAQuery) {
      const auto some = tables.subspan(first, std::min(kTablesInAQuery, tables.size() - first));
      const std::set<std::string> names(some.begin(), some.end());
      const auto add = [](std::string* out, const std::string& name) { *out += TextLiteral(name); };
      const std::string sql = absl::StrCat(R"(
          SELECT table_name, column_name, column_key, data_type, character_set_name, column_type,
                 ordinal_position, is_nullable, extra, column_default IS NULL, collation_name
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

  std::shared_ptr<MysqlSession> session_;
  Descriptor socket_;  // A copy, which stays valid when the library closes its own.
  std::string schema_;
  std::map<std::string, std::string> engines_;    // Of each table.
  std::map<std::string, MysqlRows> columns_;      // Of each table that is held.
  std::map<std::string, absl::Status> failures_;  // Why each other one is not.
  std::set<std::string> versioned_;
  std::optional<uint64_t> writes_;               // When the first rules were read.
  std::map<std::string, std::string> charsets_;  // By the number of each collation.
};

absl::StatusOr<std::unique_ptr<Database>> Connect(const ConnectOptions& options) {
  CURVESUM_ASSIGN_OR_RETURN(MysqlConnection connection, ConnectToMysql(options.address));
  return std::make_unique<Mysql>(
      std::make_shared<MysqlSession>(std::move(connection), options.waits));
}

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connect;

}  // namespace curvesum::input
