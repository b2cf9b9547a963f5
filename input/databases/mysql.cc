// The plugin that reads MySQL and MariaDB, with MariaDB's Connector/C.

#include <cstddef>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/database.h"
#include "curvesum/input/databases/mysql_connection.h"
#include "curvesum/input/databases/mysql_statement.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {
namespace {

constexpr std::string_view kQuote = "`";

// How a column of a table is selected.
struct Expression {
  std::string sql;
  bool is_text_as_bytes = false;
};

Expression ExpressionFor(std::string_view column, std::string_view type, std::string_view charset) {
  const std::string name = QuotedName(column, kQuote);
  const std::string bytes = absl::StrCat("CAST(", name, " AS BINARY)");
  if (type == "vector") return {bytes};
  const bool converts_exactly =
      charset.empty() || charset == "latin1" || charset == "binary" || charset.starts_with("utf");
  if (converts_exactly) return {name};
  // Other character sets have bytes that become '?', or two forms of one character. Text that would
  // not come back from UTF-8 as it was keeps its own bytes.
  const std::string text = absl::StrCat("CONVERT(", name, " USING utf8mb4)");
  return {absl::StrCat("IF(CAST(CONVERT(", text, " USING ", QuotedName(charset, kQuote),
                       ") AS BINARY) <=> ", bytes, ", CAST(", text, " AS BINARY), ", bytes, ")"),
          true};
}

class MysqlCursor final : public Cursor {
 public:
  MysqlCursor(MysqlStatement& statement, std::span<const size_t> positions)
      : statement_(statement), positions_(positions) {}

  absl::Status Fetch(Chunk& chunk) override {
    for (; chunk.spelled.memory() < Chunk::kBytes; ++chunk.rows) {
      CURVESUM_ASSIGN_OR_RETURN(const bool more, statement_.Fetch(positions_, chunk.spelled));
      if (!more) break;
    }
    return absl::OkStatus();
  }

 private:
  MysqlStatement& statement_;
  std::span<const size_t> positions_;
};

class MysqlTable final : public TypedTable {
 public:
  MysqlTable(MysqlConnection connection, std::string name, std::vector<Expression> expressions,
             Description description)
      : connection_(std::move(connection)),
        name_(std::move(name)),
        expressions_(std::move(expressions)) {
    description_ = std::move(description);
  }

  explicit MysqlTable(std::unique_ptr<MysqlStatement> query) : statement_(std::move(query)) {
    for (const MysqlStatement::Column& column : statement_->columns())
      description_.names.push_back(column.name);
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    positions_.assign(positions.begin(), positions.end());
    if (statement_ == nullptr) {
      const auto add = [&](std::string* out, size_t position) {
        *out += expressions_[position].sql;
      };
      CURVESUM_ASSIGN_OR_RETURN(
          statement_, MysqlStatement::Prepare(
                          connection_, absl::StrCat("SELECT ", absl::StrJoin(positions, ", ", add),
                                                    " FROM ", name_)));
      std::iota(positions_.begin(), positions_.end(), 0);
    }
    std::vector<std::optional<table::OwnType>> types;
    types.reserve(positions_.size());
    for (size_t i = 0; i < positions.size(); ++i) {
      const bool text = !expressions_.empty() && expressions_[positions[i]].is_text_as_bytes;
      types.emplace_back(text ? table::OwnType{ValueType::kText}
                              : statement_->columns()[positions_[i]].type);
    }
    return types;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*part*/) override {
    CURVESUM_RETURN_IF_ERROR(statement_->Execute());
    return std::make_unique<MysqlCursor>(*statement_, positions_);
  }

 private:
  MysqlConnection connection_;
  std::string name_;
  std::vector<Expression> expressions_;  // None for a query.
  std::unique_ptr<MysqlStatement> statement_;
  std::vector<size_t> positions_;  // Among the statement's columns.
};

class Mysql final : public Database {
 public:
  explicit Mysql(MysqlConnection connection) : connection_(std::move(connection)) {}

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(const Rows current, Query("SELECT DATABASE()", {}));
    const std::string& schema = current[0][0];
    if (schema.empty()) return absl::InvalidArgumentError("the URL names no database");
    CURVESUM_ASSIGN_OR_RETURN(
        const Rows rows,
        Query("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = ?",
              {schema}));
    std::vector<CatalogueEntry> tables;
    for (const std::vector<std::string>& row : rows)
      tables.push_back(
          {schema, row[0], true, row[1] == "BASE TABLE" || row[1] == "SYSTEM VERSIONED"});
    return tables;
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table) override {
    const std::string name =
        absl::StrCat(QuotedName(table.schema, kQuote), ".", QuotedName(table.name, kQuote));
    TypedTable::Description description = {.may_be_empty = true};
    // The catalogue shows invisible columns, which * leaves out, but hides those that are denied.
    description.hidden_columns =
        MysqlStatement::Prepare(connection_, "SELECT * FROM " + name).status();
    if (!absl::IsPermissionDenied(description.hidden_columns))
      CURVESUM_RETURN_IF_ERROR(description.hidden_columns);
    // So a denied column that is invisible shows only in that the table as a whole is denied.
    if (table.listed && IsDenied("SHOW CREATE TABLE " + name)) {
      description.hidden_columns = absl::PermissionDeniedError(
          "the user has only some columns granted, so others may be denied unseen; list those to "
          "read with --columns");
    }
    CURVESUM_ASSIGN_OR_RETURN(const Rows columns, Query(R"(
        SELECT table_name, column_name, column_key, data_type, character_set_name
        FROM information_schema.columns
        WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position)",
                                                        {table.schema, table.name}));
    std::vector<Expression> expressions;
    for (const std::vector<std::string>& column : columns) {
      if (column[0] != table.name) continue;  // The comparison may ignore case.
      description.names.push_back(column[1]);
      expressions.push_back(ExpressionFor(column[1], column[3], column[4]));
      if (column[2] == "PRI") description.key.push_back(column[1]);
    }
    return std::make_unique<MysqlTable>(connection_, name, std::move(expressions),
                                        std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<MysqlStatement> statement,
                              MysqlStatement::Prepare(connection_, sql));
    if (statement->columns().empty()) return NotAQuery();
    return std::make_unique<MysqlTable>(std::move(statement));
  }

 private:
  using Rows = std::vector<std::vector<std::string>>;

  absl::StatusOr<Rows> Query(const std::string& sql,
                             const std::vector<std::string>& parameters) const {
    CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<MysqlStatement> statement,
                              MysqlStatement::Prepare(connection_, sql));
    CURVESUM_RETURN_IF_ERROR(statement->Execute(parameters));
    std::vector<size_t> all(statement->columns().size());
    std::iota(all.begin(), all.end(), 0);
    table::SpelledRows cells(all.size());
    for (Rows rows;; cells.Clear()) {
      CURVESUM_ASSIGN_OR_RETURN(const bool more, statement->Fetch(all, cells));
      if (!more) return rows;
      const std::span<const std::string_view> row = cells[0].cells;
      rows.emplace_back(row.begin(), row.end());
    }
  }

  // Also for a statement that cannot be prepared.
  bool IsDenied(const std::string& sql) const {
    MYSQL* const mysql = connection_.get();
    if (mysql_query(mysql, sql.c_str()) == 0) mysql_free_result(mysql_store_result(mysql));
    return absl::IsPermissionDenied(MysqlFailure(mysql_errno(mysql), ""));
  }

  MysqlConnection connection_;
};

absl::StatusOr<std::unique_ptr<Database>> Connect(const DatabaseAddress& address) {
  CURVESUM_ASSIGN_OR_RETURN(MysqlConnection connection, ConnectToMysql(address));
  return std::make_unique<Mysql>(std::move(connection));
}

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connect;

}  // namespace curvesum::input
