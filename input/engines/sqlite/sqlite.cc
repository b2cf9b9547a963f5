// The plugin that reads SQLite.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/sqlite/connection.h"
#include "curvesum/input/engines/sqlite/layout.h"
#include "curvesum/input/engines/sqlite/modules.h"
#include "curvesum/input/engines/sqlite/table.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/engines/waits.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/own_type.h"

namespace curvesum::input {
namespace {

class Sqlite final : public Database {
 public:
  absl::Status Open(const ConnectOptions& options) {
    waits_ = options.waits;
    return connection_->Open(options.address.place, *waits_);
  }

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(
        const Rows list,
        connection_->Query("SELECT name, type, wr FROM pragma_table_list WHERE schema = 'main'"));
    CURVESUM_ASSIGN_OR_RETURN(
        const Rows made,
        connection_->Query("SELECT lower(name), sql FROM main.sqlite_schema WHERE type = 'table'"));
    for (const std::vector<std::string>& row : made) statements_[row[0]] = row[1];
    std::vector<CatalogueEntry> tables;
    for (const std::vector<std::string>& row : list) {
      const std::string name = absl::AsciiStrToLower(row[0]);
      const size_t last = name.rfind('_');
      const bool mistaken =
          row[1] == "shadow" && !VirtualTable::Parse(statements_[name.substr(0, last)])
                                     .Owns(name.substr(last + 1), statements_[name]);
      if (row[1] == "table" || row[1] == "shadow") has_rowid_[row[0]] = row[2] == "0";
      const bool own = (row[1] == "table" || row[1] == "virtual") && !name.starts_with("sqlite_");
      tables.push_back({.schema = "main",
                        .name = row[0],
                        .bare = true,
                        .listed = own || mistaken,
                        .kind = row[1] == "view" ? "view" : "",
                        .late = mistaken});
    }
    return tables;
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        const InputOptions& options) override {
    CURVESUM_ASSIGN_OR_RETURN(const Rows columns, ColumnsOf(table.name));
    rules_[table.name] = RulesIn(columns);
    std::map<int, std::string> key;
    for (const std::vector<std::string>& column : columns) {
      if (int place = 0; absl::SimpleAtoi(column[5], &place) && place > 0) key[place] = column[1];
    }
    TypedTable::Description description = {.may_be_empty = true};
    for (const auto& [place, name] : key) description.key.push_back(name);
    SqliteReading reading = {.from = "main." + QuotedName(table.name)};
    if (const auto rowid = has_rowid_.find(table.name); rowid != has_rowid_.end())
      (rowid->second ? reading.by_rowid : reading.by_key) = true;
    const std::string& made = statements_[absl::AsciiStrToLower(table.name)];
    const VirtualTable index =
        made.starts_with("CREATE VIRTUAL") ? VirtualTable::Parse(made) : VirtualTable();
    description.can_be_narrowed = index.is_contentless() || index.stores_its_text();
    if (description.can_be_narrowed && options.narrow) {
      description.not_compared = {
          {index.is_contentless() ? "terms of" : "hidden columns of", table.name, true}};
    } else if (description.can_be_narrowed) {
      CURVESUM_ASSIGN_OR_RETURN(reading.query, index.is_contentless()
                                                   ? SelectTerms(table.name, index)
                                                   : SelectDocuments(table.name, index));
      reading.from = UserSql::IsIn(options)
                         ? absl::StrCat("(", reading.query, ") AS ", QuotedName(table.name))
                         : "";
    }
    return OpenSqliteTable(connection_, std::move(reading), std::move(description), options);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    return OpenSqliteTable(connection_, {.query = sql}, {}, {});
  }

  // A new rowid is always past the largest, so no counter is ever late.
  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    if (!table.kind.empty()) return std::nullopt;
    return rules_[table.name];
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    if (!statements_[absl::AsciiStrToLower(table.name)].starts_with("CREATE TABLE")) return 0;
    return CountIn(
        connection_->Query("SELECT count(*) FROM main." + QuotedName(table.name)).value_or(Rows()));
  }

  absl::StatusOr<TableLayout> LayoutOf(const CatalogueEntry& table) override {
    return layouts_.Of(*connection_, table.name);
  }

  bool can_renew() const override { return true; }
  absl::Status Release() override { return connection_->Release(); }
  absl::Status Renew(const CatalogueEntry& /*table*/, bool /*for_scan*/) override {
    return connection_->Renew(*waits_);
  }

  absl::Status Recover() override { return connection_->Recover(); }

  void Interrupt() override { connection_->Interrupt(); }

 private:
  using Rows = SqliteConnection::Rows;

  // Each row starts with a column's number and its name, and has its place in the key sixth.
  absl::StatusOr<Rows> ColumnsOf(const std::string& table) {
    return connection_->Query(absl::StrCat("PRAGMA main.table_info(", QuotedName(table), ")"));
  }

  static TableRules RulesIn(const Rows& columns) {
    TableRules rules = {.engine = table::Engine::kSqlite};
    for (const std::vector<std::string>& column : columns) {
      const bool in_key = column[5] != "0";
      if (in_key) rules.key.push_back(column[1]);
      if (column[3] != "0" || (in_key && absl::EqualsIgnoreCase(column[2], "integer")))
        rules.not_null.push_back(column[1]);
    }
    return rules;
  }

  // `*` leaves out the number that ties each text to the application's rows, and its language.
  absl::StatusOr<std::string> SelectDocuments(const std::string& name, const VirtualTable& index) {
    std::string list = index.module == "fts5" ? "rowid AS rowid, *" : "docid, *";
    if (const auto language = index.options.find("languageid"); language != index.options.end())
      absl::StrAppend(&list, ", ", QuotedName(language->second));
    if (index.Has("locale", "1")) {
      CURVESUM_ASSIGN_OR_RETURN(const Rows columns, ColumnsOf(name));
      for (const std::vector<std::string>& column : columns)
        absl::StrAppend(&list, ", fts5_get_locale(", QuotedName(name), ", ", column[0], ") AS ",
                        QuotedName("locale of " + column[1]));
    }
    return absl::StrCat("SELECT ", list, " FROM main.", QuotedName(name));
  }

  // The columns of a contentless index read as NULL. What it holds is a row for each place of each
  // term, and one for each document, which may have no terms.
  absl::StatusOr<std::string> SelectTerms(const std::string& name, const VirtualTable& index) {
    if (index.module != "fts5" || index.Has("contentless_unindexed", "1")) {
      return absl::InvalidArgumentError(
          "it is a contentless full-text index of a kind whose terms cannot all be read; leave it "
          "out with --exclude-tables, or compare its shadow tables by name");
    }
    const std::string terms = "temp." + QuotedName("terms of " + name);
    CURVESUM_RETURN_IF_ERROR(connection_->Execute(
        absl::StrCat("CREATE VIRTUAL TABLE IF NOT EXISTS ", terms, " USING fts5vocab(main, ",
                     QuotedName(name), ", instance)")));
    const std::string documents =
        " UNION ALL SELECT rowid, NULL, NULL, NULL FROM main." + QuotedName(name);
    return absl::StrCat("SELECT doc, col, offset, term FROM ", terms,
                        index.Has("columnsize", "0") ? "" : documents);
  }

  std::shared_ptr<SqliteConnection> connection_ = std::make_shared<SqliteConnection>();
  std::shared_ptr<Waits> waits_;
  SqliteLayouts layouts_;
  // The statement that made each table, by its name in lower case.
  std::map<std::string, std::string> statements_;
  std::map<std::string, TableRules> rules_;  // Of the tables that were opened.
  std::map<std::string, bool> has_rowid_;    // For each ordinary table.
};

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connected<Sqlite>;

}  // namespace curvesum::input
