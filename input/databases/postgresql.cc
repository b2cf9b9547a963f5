// The plugin that reads PostgreSQL, by COPY.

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
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/database.h"
#include "curvesum/input/databases/postgresql_connection.h"
#include "curvesum/input/databases/postgresql_values.h"
#include "curvesum/input/delimited/dialect.h"
#include "curvesum/input/delimited/row_reader.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {
namespace {

using Column = PostgresConnection::Column;
using Rows = PostgresConnection::Rows;

// Which cells of the rows that COPY sends are wanted.
struct Selection {
  std::string select;
  size_t width = 0;
  std::vector<std::pair<size_t, PostgresType>> cells = {};
};

class CopyCursor final : public Cursor {
 public:
  CopyCursor(PostgresConnection& connection, const Selection& selection)
      : connection_(connection), selection_(selection) {}

  absl::Status Fetch(Chunk& chunk) override {
    while (more_ && chunk.raw.size() < Chunk::kBytes) {
      CURVESUM_ASSIGN_OR_RETURN(more_, connection_.AppendCopiedRow(chunk.raw));
      chunk.rows += more_ ? 1 : 0;
    }
    return absl::OkStatus();
  }

  absl::Status Complete(Chunk& chunk) const override {
    RowReader reader(chunk.raw, dialect_);
    std::vector<std::string_view> cells(selection_.width);
    std::string nested;
    for (uint64_t row = 0; row < chunk.rows; ++row) {
      if (reader.done() || reader.Next(cells) != cells.size())
        return absl::DataLossError("the server sent a malformed row");
      CURVESUM_RETURN_IF_ERROR(reader.Decode(cells));
      chunk.spelled.AddRow();
      for (size_t i = 0; i < selection_.cells.size(); ++i) {
        const auto& [position, type] = selection_.cells[i];
        const std::string_view text = cells[position];
        if (table::IsNull(text)) continue;
        if (type.kind != PostgresType::Kind::kScalar) {
          chunk.spelled.Set(i, SpellNested(type, text, nested) ? nested : text);
        } else {
          chunk.spelled.RespellOrSet(i, type.integer ? ValueType::kText : type.value_type, text);
        }
      }
    }
    return absl::OkStatus();
  }

 private:
  PostgresConnection& connection_;
  const Selection& selection_;
  Dialect dialect_ = {.format = Format::kPgText, .delimiter = '\t', .null = {"\\N"}};
  bool more_ = true;
};

class PostgresTable final : public TypedTable {
 public:
  // `from` is what follows FROM for a table, and empty for a query.
  PostgresTable(std::shared_ptr<PostgresConnection> connection, std::string select,
                std::string from, std::vector<Column> columns, Description description)
      : connection_(std::move(connection)),
        from_(std::move(from)),
        columns_(std::move(columns)),
        selection_{std::move(select), columns_.size()} {
    description_ = std::move(description);
    for (const Column& column : columns_) description_.names.push_back(column.name);
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    if (!from_.empty())
      selection_ = {
          absl::StrCat("SELECT ", SelectList(description_.names, positions), " FROM ", from_),
          positions.size()};
    std::vector<std::optional<table::OwnType>> types;
    for (const size_t position : positions) {
      selection_.cells.emplace_back(from_.empty() ? position : types.size(),
                                    columns_[position].type);
      types.emplace_back(columns_[position].type.own_type());
    }
    return types;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*part*/) override {
    CURVESUM_RETURN_IF_ERROR(connection_->StartCopy(selection_.select));
    return std::make_unique<CopyCursor>(*connection_, selection_);
  }

 private:
  std::shared_ptr<PostgresConnection> connection_;
  std::string from_;
  std::vector<Column> columns_;
  Selection selection_;
};

class Postgres final : public Database {
 public:
  absl::Status Open(const DatabaseAddress& address) { return connection_->Open(address); }

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    CURVESUM_ASSIGN_OR_RETURN(const Rows rows, connection_->Query(R"(
        SELECT nspname, relname, pg_catalog.pg_table_is_visible(c.oid), relkind IN ('r', 'p') AND NOT relispartition
        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema')"));
    std::vector<CatalogueEntry> tables;
    for (const std::vector<std::string>& row : rows)
      tables.push_back({row[0], row[1], row[2] == "t", row[3] == "t"});
    return tables;
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table) override {
    const std::string name = absl::StrCat(QuotedName(table.schema), ".", QuotedName(table.name));
    CURVESUM_ASSIGN_OR_RETURN(const Rows kind, connection_->Query(R"(
        SELECT relkind = 'p', EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhparent = c.oid)
        FROM pg_catalog.pg_class c WHERE c.oid = $1::regclass)",
                                                                  name));
    if (kind.empty()) return absl::NotFoundError("it was replaced after the snapshot began");
    // A partition is read through its parent, and a table that inherits is read by itself.
    const bool partitioned = kind[0][0] == "t";
    const std::string from = partitioned ? name : "ONLY " + name;
    TypedTable::Description description = {.may_be_empty = true};
    if (!partitioned && kind[0][1] == "t")
      description.warnings = {"the rows of the tables that inherit from it count only there"};

    CURVESUM_ASSIGN_OR_RETURN(const Rows key, connection_->Query(R"(
        SELECT attname FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
        WHERE conrelid = $1::regclass AND contype = 'p' ORDER BY pg_catalog.array_position(conkey, attnum))",
                                                                 name));
    for (const std::vector<std::string>& row : key) description.key.push_back(row[0]);
    // This also takes the lock that keeps the table from being emptied or rewritten.
    CURVESUM_ASSIGN_OR_RETURN(std::vector<Column> columns,
                              connection_->Describe("SELECT * FROM " + from));
    return std::make_unique<PostgresTable>(connection_, "", from, std::move(columns),
                                           std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    CURVESUM_ASSIGN_OR_RETURN(std::vector<Column> columns, connection_->Describe(sql));
    if (columns.empty()) return NotAQuery();
    return std::make_unique<PostgresTable>(connection_, sql, "", std::move(columns),
                                           TypedTable::Description());
  }

 private:
  std::shared_ptr<PostgresConnection> connection_ = std::make_shared<PostgresConnection>();
};

absl::StatusOr<std::unique_ptr<Database>> Connect(const DatabaseAddress& address) {
  auto database = std::make_unique<Postgres>();
  CURVESUM_RETURN_IF_ERROR(database->Open(address));
  return database;
}

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connect;

}  // namespace curvesum::input
