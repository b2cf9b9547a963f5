// The plugin that reads SQLite.

#include <cstddef>
#include <cstdint>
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
#include "curvesum/base/status.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/database.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/spelled_rows.h"
#include "curvesum/table/spelling.h"
#include "sqlite3.h"

namespace curvesum::input {
namespace {

using Connection = std::shared_ptr<sqlite3>;
using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

constexpr int kBusyMilliseconds = 30'000;

absl::Status Failure(sqlite3* connection) {
  const int code = sqlite3_errcode(connection);
  if (code == SQLITE_NOMEM) return OutOfMemory();
  const std::string_view message = sqlite3_errmsg(connection);
  return code == SQLITE_CANTOPEN ? absl::ErrnoToStatus(sqlite3_system_errno(connection), message)
                                 : absl::InvalidArgumentError(message);
}

absl::StatusOr<Statement> Prepare(sqlite3* connection, const std::string& sql) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(connection, sql.c_str(), -1, &prepared, &rest) != SQLITE_OK)
    return Failure(connection);
  Statement statement(prepared, sqlite3_finalize);
  if (*rest != '\0' || sqlite3_stmt_readonly(prepared) == 0 || sqlite3_column_count(prepared) == 0)
    return NotAQuery();
  return statement;
}

// Returns whether there is a row.
absl::StatusOr<bool> Step(sqlite3_stmt* statement) {
  const int code = sqlite3_step(statement);
  if (code == SQLITE_ROW || code == SQLITE_DONE) return code == SQLITE_ROW;
  return Failure(sqlite3_db_handle(statement));
}

// Text comes in UTF-8, whatever the file has.
std::string_view BytesOf(sqlite3_value* value) {
  const void* bytes = sqlite3_value_type(value) == SQLITE_BLOB ? sqlite3_value_blob(value)
                                                               : sqlite3_value_text(value);
  return {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))};
}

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
    if (absl::StrContains(upper, part)) return table::OwnType{type};
  }
  return std::nullopt;
}

// Any column can hold any value. The declared type applies only to those that are of it.
void Spell(sqlite3_value* value, ValueType declared, size_t cell, table::SpelledRows& rows) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      if (const int64_t number = sqlite3_value_int64(value);
          declared == ValueType::kBool && (number == 0 || number == 1)) {
        rows.Set(cell, table::SpellBool(number == 1));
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
          declared == ValueType::kUuid && bytes.size() == table::kUuidBytes) {
        rows.Spell(cell, table::kSpellingRoom,
                   [&](char* out) { return table::SpellUuid(bytes.data(), out); });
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
  SqliteCursor(sqlite3_stmt* statement, const Selection& selection)
      : statement_(statement), selection_(selection) {}
  ~SqliteCursor() override { sqlite3_reset(statement_); }

  absl::Status Fetch(Chunk& chunk) override {
    for (; more_ && chunk.spelled.memory() < Chunk::kBytes; ++chunk.rows) {
      CURVESUM_ASSIGN_OR_RETURN(more_, Step(statement_));
      if (!more_) break;
      chunk.spelled.AddRow();
      for (size_t i = 0; i < selection_.size(); ++i) {
        Spell(sqlite3_column_value(statement_, selection_[i].first), selection_[i].second, i,
              chunk.spelled);
      }
    }
    return absl::OkStatus();
  }

 private:
  sqlite3_stmt* statement_;
  const Selection& selection_;
  bool more_ = true;
};

class SqliteTable final : public TypedTable {
 public:
  SqliteTable(Connection connection, Statement statement, Description description)
      : connection_(std::move(connection)), statement_(std::move(statement)) {
    description_ = std::move(description);
    for (int i = 0; i < sqlite3_column_count(statement_.get()); ++i)
      description_.names.emplace_back(sqlite3_column_name(statement_.get(), i));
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

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*part*/) override {
    return std::make_unique<SqliteCursor>(statement_.get(), selection_);
  }

 private:
  Connection connection_;
  Statement statement_;
  Selection selection_;
};

class Sqlite final : public Database {
 public:
  explicit Sqlite(Connection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(const Rows rows, Query(R"(
        SELECT name, type IN ('table', 'virtual') AND name NOT LIKE 'sqlite\_%' ESCAPE '\'
        FROM pragma_table_list WHERE schema = ?)",
                                                     "main"));
    std::vector<CatalogueEntry> tables;
    for (const std::vector<std::string>& row : rows)
      tables.push_back({"main", row[0], true, row[1] == "1"});
    return tables;
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table) override {
    CURVESUM_ASSIGN_OR_RETURN(
        const Rows key,
        Query("SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table.name));
    TypedTable::Description description = {.may_be_empty = true};
    for (const std::vector<std::string>& row : key) description.key.push_back(row[0]);
    CURVESUM_ASSIGN_OR_RETURN(
        Statement statement,
        Prepare(connection_.get(), "SELECT * FROM main." + QuotedName(table.name)));
    return std::make_unique<SqliteTable>(connection_, std::move(statement), std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    CURVESUM_ASSIGN_OR_RETURN(Statement statement, Prepare(connection_.get(), sql));
    return std::make_unique<SqliteTable>(connection_, std::move(statement),
                                         TypedTable::Description());
  }

 private:
  using Rows = std::vector<std::vector<std::string>>;

  absl::StatusOr<Rows> Query(const std::string& sql, const std::string& parameter) const {
    CURVESUM_ASSIGN_OR_RETURN(const Statement statement, Prepare(connection_.get(), sql));
    if (sqlite3_bind_text(statement.get(), 1, parameter.c_str(), -1, nullptr) != SQLITE_OK)
      return Failure(connection_.get());
    for (Rows rows;;) {
      CURVESUM_ASSIGN_OR_RETURN(const bool more, Step(statement.get()));
      if (!more) return rows;
      std::vector<std::string>& row = rows.emplace_back(sqlite3_column_count(statement.get()));
      for (int i = 0; i < std::ssize(row); ++i)
        row[i] = BytesOf(sqlite3_column_value(statement.get(), i));
    }
  }

  Connection connection_;
};

absl::StatusOr<std::unique_ptr<Database>> Connect(const DatabaseAddress& address) {
  // No path then has a meaning of its own, as :memory: and file: have.
  const std::string path = address.place.starts_with('/') ? address.place : "./" + address.place;
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  const Connection connection(opened, sqlite3_close);
  if (code != SQLITE_OK) return Failure(opened);
  sqlite3_busy_timeout(opened, kBusyMilliseconds);
  // Or else a misspelled name in double quotes would be read as a string.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  // The first reading starts the snapshot.
  if (sqlite3_exec(opened, "BEGIN; SELECT count(*) FROM sqlite_schema", nullptr, nullptr,
                   nullptr) != SQLITE_OK)
    return Failure(opened);
  return std::make_unique<Sqlite>(connection);
}

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connect;

}  // namespace curvesum::input
