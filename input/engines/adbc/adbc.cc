// The plugin that reads through any ADBC driver.

#include "arrow-adbc/adbc.h"

#include <algorithm>
#include <cstddef>
#include <functional>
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
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/adbc/session.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/formats/arrow/stream.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/arrow/type.h"

namespace curvesum::input {
namespace {

// Whether the type, or any within it, has an Arrow format that starts so.
bool Holds(const table::ArrowSchema& type, std::string_view format) {
  return std::string_view(type.format).starts_with(format) ||
         std::ranges::any_of(
             std::span(type.children, type.n_children),
             [&](const table::ArrowSchema* child) { return Holds(*child, format); });
}

class AdbcCursor final : public Cursor {
 public:
  AdbcCursor(ArrowStream stream, const AdbcSession& session)
      : stream_(std::move(stream)), session_(session) {}

  absl::Status Fetch(Chunk& chunk) override {
    do {
      absl::StatusOr<OwnedArray> array = stream_.Next();
      if (!array.ok()) return session_.WithoutSecrets(array.status());
      chunk.array = *std::move(array);
    } while (chunk.array && chunk.array->length == 0);
    chunk.rows = chunk.array ? chunk.array->length : 0;
    return absl::OkStatus();
  }

 private:
  ArrowStream stream_;
  const AdbcSession& session_;
};

class AdbcTable final : public TypedTable {
 public:
  // `from` is what follows FROM.
  AdbcTable(std::shared_ptr<AdbcSession> session, std::string from, Description description)
      : session_(std::move(session)), from_(std::move(from)) {
    description_ = std::move(description);
    if (session_->is_duckdb()) description_.engine = table::Engine::kDuckdb;
  }

  absl::Status Describe(const InputOptions& options) {
    CURVESUM_RETURN_IF_ERROR(ListColumns());
    if (!UserSql::IsIn(options)) return absl::OkStatus();
    const auto check = [&](const std::string& sql) { return session_->Query(sql).status(); };
    CURVESUM_ASSIGN_OR_RETURN(const UserSql sql,
                              UserSql::Of(options, from_, description_.names, check));
    std::vector<std::string> list;
    for (const std::string& each : std::exchange(description_.names, {})) {
      const std::string name = QuotedName(each);
      list.push_back(absl::StrCat(sql.Value(list.size(), name), " AS ", name));
    }
    from_ =
        absl::StrCat("(SELECT ", absl::StrJoin(list, ", "), " FROM ", from_, sql.Where(), ") q");
    expressions_.clear();
    return ListColumns();
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    for (const size_t position : positions) {
      if (!expressions_[position].empty()) continue;
      return absl::FailedPreconditionError(absl::StrCat(
          "column ", Quoted(description_.names[position]),
          " holds a union, whose text would not say which member a value is; leave it out, or "
          "read its tag and its members with --query"));
    }
    const auto add = [&](std::string* out, size_t position) { *out += expressions_[position]; };
    sql_ = absl::StrCat("SELECT ", absl::StrJoin(positions, ", ", add), " FROM ", from_);
    // Other drivers may know the types only from the rows, so their first reading starts here.
    const bool described = session_->is_duckdb();
    CURVESUM_ASSIGN_OR_RETURN(first_, session_->Query(described ? sql_ + " WHERE 1 = 0" : sql_));
    formats_ = FormatsOf(first_->schema());
    Owned<table::ArrowSchema> schema = first_->TakeSchema();
    if (described) first_.reset();
    return schema;
  }

  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t /*stream*/,
                                               const ReadOptions& /*options*/) override {
    if (!first_) {
      CURVESUM_ASSIGN_OR_RETURN(first_, session_->Query(sql_));
      if (FormatsOf(first_->schema()) != formats_) return ChangedBetweenReadings();
    }
    return std::make_unique<AdbcCursor>(*std::exchange(first_, std::nullopt), *session_);
  }

 private:
  absl::Status ListColumns() {
    CURVESUM_ASSIGN_OR_RETURN(
        const ArrowStream none,
        session_->Query(absl::StrCat("SELECT * FROM ", from_, " WHERE 1 = 0")));
    for (const table::ArrowSchema* column :
         std::span(none.schema().children, none.schema().n_children)) {
      const std::string name =
          QuotedName(description_.names.emplace_back(column->name != nullptr ? column->name : ""));
      expressions_.push_back(ExpressionFor(name, *column));
    }
    return absl::OkStatus();
  }

  // It is empty for a column that cannot be read exactly.
  std::string ExpressionFor(const std::string& name, const table::ArrowSchema& column) const {
    if (Holds(column, "+u")) return "";
    // A type with no spelling of ours is taken as the database's own text.
    if (!table::ArrowType::Of(column)) return absl::Substitute("CAST($0 AS VARCHAR) AS $0", name);
    if (!session_->is_duckdb() || !Holds(column, "tin")) return name;
    if (column.n_children > 0) {
      return absl::Substitute(
          R"(CASE WHEN regexp_matches(CAST($0 AS VARCHAR), '([2-9]\d{6}|\d{8}):\d\d:\d\d') THEN error()"
          "'a nested interval has two million hours or more, which would wrap around; cast its "
          "column to VARCHAR with --query') ELSE $0 END AS $0",
          name);
    }
    // Its nanoseconds would wrap beyond 292 years, so whole days of them become days.
    return absl::Substitute(
        "$0 - to_hours(hour($0) // 24 * 24) + to_days((hour($0) // 24)::INTEGER) AS $0", name);
  }

  static std::string FormatsOf(const table::ArrowSchema& schema) {
    std::string formats = absl::StrCat(
        schema.format, "(", schema.dictionary != nullptr ? FormatsOf(*schema.dictionary) : "");
    for (const table::ArrowSchema* child : std::span(schema.children, schema.n_children))
      formats += FormatsOf(*child);
    return formats + ")";
  }

  std::shared_ptr<AdbcSession> session_;
  std::string from_;
  std::vector<std::string> expressions_;  // That select each column.
  std::string sql_;
  std::string formats_;
  std::optional<ArrowStream> first_;
};

std::string TextOrEmpty(const JsonCursor& value) { return value.is_null() ? "" : value.String(); }

void ForEachItem(const JsonCursor& list, const std::function<void(const JsonCursor&)>& visit) {
  if (list.is_null()) return;
  for (const JsonCursor& item : list.Items()) visit(item);
}

class Adbc final : public Database {
 public:
  absl::Status Open(const ConnectOptions& options) { return session_->Open(options.address); }

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    const std::string current = session_->Option(ADBC_CONNECTION_OPTION_CURRENT_DB_SCHEMA);
    std::vector<CatalogueEntry> tables;
    const auto note = [&](const std::string& schema, const JsonCursor& table) {
      const std::string lower = absl::AsciiStrToLower(schema);
      if (lower == "information_schema" || lower == "pg_catalog") return;
      const std::string type = absl::AsciiStrToLower(TextOrEmpty(table["table_type"]));
      const bool bare = schema.empty() || (current.empty() ? lower == "main" || lower == "public"
                                                           : schema == current);
      // Whatever is of an unknown kind may hold data of its own.
      const bool derived = absl::StrContains(type, "view") || absl::StrContains(type, "foreign") ||
                           absl::StrContains(type, "system");
      tables.push_back({.schema = schema,
                        .name = table["table_name"].String(),
                        .bare = bare,
                        .listed = !derived,
                        .kind = derived ? type : "",
                        .late = type != "table" && type != "base table"});
    };
    CURVESUM_RETURN_IF_ERROR(ForEachTable(ADBC_OBJECT_DEPTH_TABLES, nullptr, note));
    return tables;
  }

  // A driver may go through its whole catalogue to describe one table, so it is asked only once.
  absl::Status Hold(const ChosenTables& tables) override {
    const auto note_key = [&](const std::string& schema, const JsonCursor& table) {
      std::vector<std::string>& key = keys_[{schema, table["table_name"].String()}];
      ForEachItem(table["table_constraints"], [&](const JsonCursor& constraint) {
        if (constraint["constraint_type"].String() != "PRIMARY KEY") return;
        ForEachItem(constraint["constraint_column_names"],
                    [&](const JsonCursor& name) { key.push_back(name.String()); });
      });
    };
    return ForEachTable(ADBC_OBJECT_DEPTH_ALL,
                        tables.read.size() == 1 ? tables.read[0].name.c_str() : nullptr, note_key);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        const InputOptions& options) override {
    return OpenFrom(absl::StrCat(table.schema.empty() ? "" : QuotedName(table.schema) + ".",
                                 QuotedName(table.name)),
                    {.key = keys_[{table.schema, table.name}], .may_be_empty = true}, options);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    // The line end closes a comment.
    return OpenFrom(absl::StrCat("(", sql, "\n) q"), {}, {});
  }

  absl::Status Recover() override { return session_->Recover(); }

  void Interrupt() override { session_->Interrupt(); }

 private:
  absl::StatusOr<std::unique_ptr<TypedTable>> OpenFrom(std::string from,
                                                       TypedTable::Description description,
                                                       const InputOptions& options) const {
    auto table = std::make_unique<AdbcTable>(session_, std::move(from), std::move(description));
    CURVESUM_RETURN_IF_ERROR(table->Describe(options));
    return table;
  }

  absl::Status ForEachTable(
      int depth, const char* name,
      const std::function<void(const std::string& schema, const JsonCursor& table)>& visit) const {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> catalogues,
                              session_->Objects(depth, name));
    const auto visit_schema = [&](const JsonCursor& schema) {
      const std::string schema_name = TextOrEmpty(schema["db_schema_name"]);
      ForEachItem(schema["db_schema_tables"],
                  [&](const JsonCursor& table) { visit(schema_name, table); });
    };
    for (const std::string& json : catalogues) {
      CURVESUM_RETURN_IF_ERROR(
          At("the driver's list of tables", ParseJson(json, [&](const JsonCursor& catalogue) {
               ForEachItem(catalogue["catalog_db_schemas"], visit_schema);
             })));
    }
    return absl::OkStatus();
  }

  std::shared_ptr<AdbcSession> session_ = std::make_shared<AdbcSession>();
  std::map<std::pair<std::string, std::string>, std::vector<std::string>>
      keys_;  // By schema and table.
};

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connected<Adbc>;

}  // namespace curvesum::input
