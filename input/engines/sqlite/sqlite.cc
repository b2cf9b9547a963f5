// The plugin that reads SQLite.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/sqlite/connection.h"
#include "curvesum/input/engines/sqlite/modules.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/record/spelling.h"
#include "curvesum/table/spelled_rows.h"
#include "sqlite3.h"

namespace curvesum::input {
namespace {

using Connection = std::shared_ptr<SqliteConnection>;
using Statement = SqliteConnection::Statement;

// A declared type is any text. The rules at the end are those of SQLite's affinities.
std::optional<table::OwnType> TypeDeclaredAs(const char* declared) {
  using enum ValueType;
  const std::string upper = absl::AsciiStrToUpper(declared != nullptr ? declared : "");
  const std::string_view word = std::string_view(upper).substr(0, upper.find_first_of(" ("));
  const std::pair<std::string_view, ValueType> words[] = {
      {"BOOL", kBool},          {"BOOLEAN", kBool},        {"DATE", kDate},
      {"DATETIME", kTimestamp}, {"TIMESTAMP", kTimestamp}, {"TIMESTAMPTZ", kTimestamp},
      {"TIME", kTime},          {"INTERVAL", kInterval},   {"UUID", kUuid},
      {"JSON", kJson},          {"NUMERIC", kNumber},      {"DECIMAL", kNumber}};
  for (const auto& [name, type] : words) {
    if (word == name) return table::OwnType{type};
  }
  if (absl::StrContains(upper, "INT")) return table::OwnType{kNumber, true};
  const std::pair<std::string_view, ValueType> parts[] = {
      {"CHAR", kText},   {"CLOB", kText},   {"TEXT", kText},  {"BLOB", kHex},
      {"REAL", kNumber}, {"FLOA", kNumber}, {"DOUB", kNumber}};
  for (const auto& [part, type] : parts) {
    if (!absl::StrContains(upper, part)) continue;
    return type == kNumber ? table::OwnType{kNumber, false, 64} : table::OwnType{type};
  }
  return std::nullopt;
}

// In a file in UTF-16, SQLite joins half of a surrogate pair with whatever follows it.
bool ConvertsExactly(sqlite3_value* value) {
  if (sqlite3_value_type(value) != SQLITE_TEXT || sqlite3_value_encoding(value) == SQLITE_UTF8)
    return true;
  const auto* const units = static_cast<const char*>(sqlite3_value_text16(value));
  const size_t bytes = sqlite3_value_bytes16(value);
  bool after_high = false;
  for (size_t i = 0; i < bytes / 2; ++i) {
    char16_t unit = 0;
    std::memcpy(&unit, units + 2 * i, sizeof unit);
    if (after_high != (unit >> 10 == 0xdc00 >> 10)) return false;
    after_high = unit >> 10 == 0xd800 >> 10;
  }
  return !after_high && bytes % 2 == 0;
}

// Any column can hold any value. The declared type applies only to those that are of it.
void Spell(sqlite3_value* value, ValueType declared, size_t cell, table::SpelledRows& rows) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      if (const int64_t number = sqlite3_value_int64(value);
          declared == ValueType::kBool && (number == 0 || number == 1)) {
        rows.Set(cell, record::SpellBool(number == 1));
      } else {
        rows.SetNumber(cell, number);
      }
      break;
    case SQLITE_FLOAT:
      rows.SetNumber(cell, sqlite3_value_double(value));
      break;
    case SQLITE_TEXT:
      rows.RespellOrSet(cell,
                        declared == ValueType::kNumber || declared == ValueType::kHex
                            ? ValueType::kText
                            : declared,
                        BytesOf(value));
      break;
    case SQLITE_BLOB:
      if (const std::string_view bytes = BytesOf(value);
          declared == ValueType::kUuid && bytes.size() == record::kUuidBytes) {
        rows.Spell(cell, record::kSpellingRoom,
                   [&](char* out) { return record::SpellUuid(bytes.data(), out); });
      } else {
        rows.Set(cell, bytes);
      }
      break;
    default:
      break;
  }
}

// The place of each wanted column in the statement, and its declared type.
using Selection = std::vector<std::pair<int, ValueType>>;

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(SqliteConnection& connection, sqlite3_stmt* statement, const Selection& selection)
      : connection_(connection), statement_(statement), selection_(selection) {}
  ~SqliteCursor() override { sqlite3_reset(statement_); }

  absl::Status Fetch(Chunk& chunk) override {
    for (; more_ && chunk.spelled.memory() < Chunk::kBytes; ++chunk.rows) {
      CURVESUM_ASSIGN_OR_RETURN(more_, connection_.Step(statement_));
      if (!more_) break;
      chunk.spelled.AddRow();
      for (size_t i = 0; i < selection_.size(); ++i) {
        const auto [column, declared] = selection_[i];
        sqlite3_value* const value = sqlite3_column_value(statement_, column);
        if (!ConvertsExactly(value)) {
          return absl::DataLossError(
              absl::StrCat("column ", Quoted(sqlite3_column_name(statement_, column)),
                           " has half of a surrogate pair, which UTF-8 cannot hold; read it with "
                           "--query and CAST(column AS BLOB)"));
        }
        Spell(value, declared, i, chunk.spelled);
      }
    }
    return absl::OkStatus();
  }

 private:
  SqliteConnection& connection_;
  sqlite3_stmt* statement_;
  const Selection& selection_;
  bool more_ = true;
};

class SqliteTable final : public TypedTable {
 public:
  SqliteTable(Connection connection, Statement statement, Description description)
      : connection_(std::move(connection)), statement_(std::move(statement)) {
    description_ = std::move(description);
    description_.engine = table::Engine::kSqlite;
    for (int i = 0; i < sqlite3_column_count(statement_.get()); ++i) {
      description_.names.emplace_back(sqlite3_column_name(statement_.get(), i));
      const char* const declared = sqlite3_column_decltype(statement_.get(), i);
      description_.native_types.emplace_back(declared != nullptr ? declared : "");
    }
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    std::vector<std::optional<table::OwnType>> types;
    for (const size_t position : positions) {
      const int column = static_cast<int>(position);
      const auto& type =
          types.emplace_back(TypeDeclaredAs(sqlite3_column_decltype(statement_.get(), column)));
      selection_.emplace_back(column, type ? type->type : ValueType::kText);
    }
    return types;
  }

  void KeepOffsets(size_t cell) override {
    if (selection_[cell].second == ValueType::kTimestamp)
      selection_[cell].second = ValueType::kText;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*part*/) override {
    return std::make_unique<SqliteCursor>(*connection_, statement_.get(), selection_);
  }

 private:
  Connection connection_;
  Statement statement_;
  Selection selection_;
};

class Sqlite final : public Database {
 public:
  absl::Status Open(const DatabaseAddress& address) { return connection_->Open(address.place); }

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(
        const Rows list,
        connection_->Query("SELECT name, type FROM pragma_table_list WHERE schema = 'main'"));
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
                                                        bool narrow) override {
    CURVESUM_ASSIGN_OR_RETURN(const Rows columns, ColumnsOf(table.name));
    std::map<int, std::string> key;
    for (const std::vector<std::string>& column : columns) {
      if (int place = 0; absl::SimpleAtoi(column[5], &place) && place > 0) key[place] = column[1];
    }
    TypedTable::Description description = {.may_be_empty = true};
    for (const auto& [place, name] : key) description.key.push_back(name);
    std::string sql = "SELECT * FROM main." + QuotedName(table.name);
    const std::string& made = statements_[absl::AsciiStrToLower(table.name)];
    const VirtualTable index =
        made.starts_with("CREATE VIRTUAL") ? VirtualTable::Parse(made) : VirtualTable();
    description.can_be_narrowed = index.is_contentless() || index.stores_its_text();
    if (description.can_be_narrowed && narrow) {
      description.not_compared = {
          {index.is_contentless() ? "terms of" : "hidden columns of", table.name, true}};
    } else if (description.can_be_narrowed) {
      CURVESUM_ASSIGN_OR_RETURN(sql, index.is_contentless() ? SelectTerms(table.name, index)
                                                            : SelectDocuments(table.name, index));
    }
    CURVESUM_ASSIGN_OR_RETURN(Statement statement, connection_->Prepare(sql));
    return std::make_unique<SqliteTable>(connection_, std::move(statement), std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    CURVESUM_ASSIGN_OR_RETURN(Statement statement, connection_->Prepare(sql));
    return std::make_unique<SqliteTable>(connection_, std::move(statement),
                                         TypedTable::Description());
  }

  // A new rowid is always past the largest, so no counter is ever late.
  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    if (!table.kind.empty()) return std::nullopt;
    CURVESUM_ASSIGN_OR_RETURN(const Rows columns, ColumnsOf(table.name));
    TableRules rules = {.engine = "sqlite"};
    for (const std::vector<std::string>& column : columns) {
      const bool in_key = column[5] != "0";
      if (in_key) rules.key.push_back(column[1]);
      if (column[3] != "0" || (in_key && absl::EqualsIgnoreCase(column[2], "integer")))
        rules.not_null.push_back(column[1]);
    }
    return rules;
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    if (!statements_[absl::AsciiStrToLower(table.name)].starts_with("CREATE TABLE")) return 0;
    return CountIn(
        connection_->Query("SELECT count(*) FROM main." + QuotedName(table.name)).value_or(Rows()));
  }

  void Interrupt() override { connection_->Interrupt(); }

 private:
  using Rows = SqliteConnection::Rows;

  // Each row starts with a column's number and its name, and has its place in the key sixth.
  absl::StatusOr<Rows> ColumnsOf(const std::string& table) {
    return connection_->Query(absl::StrCat("PRAGMA main.table_info(", QuotedName(table), ")"));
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

  Connection connection_ = std::make_shared<SqliteConnection>();
  // The statement that made each table, by its name in lower case.
  std::map<std::string, std::string> statements_;
};

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connected<Sqlite>;

}  // namespace curvesum::input
