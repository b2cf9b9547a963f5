// The plugin that reads PostgreSQL, by COPY.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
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
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/catalogue.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/engines/postgresql/rules.h"
#include "curvesum/input/engines/postgresql/values.h"
#include "curvesum/input/formats/delimited/dialect.h"
#include "curvesum/input/formats/delimited/row_reader.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/text_row_encoder.h"

namespace curvesum::input {
namespace {

using Column = PostgresConnection::Column;
using Rows = PostgresConnection::Rows;

// Each large object is a row for every 256 KiB that it has begun, and has at least one.
constexpr const char* kPiecesOfLargeObjects = R"((
    WITH RECURSIVE pieces AS (
      SELECT oid AS loid, 0::pg_catalog.int8 AS start FROM pg_catalog.pg_largeobject_metadata
      UNION ALL
      SELECT loid, start OPERATOR(pg_catalog.+) 262144 FROM pieces
      WHERE pg_catalog.lo_get(loid, start OPERATOR(pg_catalog.+) 262144, 1) OPERATOR(pg_catalog.<>) '')
    SELECT loid, start, pg_catalog.lo_get(loid, start, 262144) AS data FROM pieces) AS objects)";

// These have two codes for some characters, and both become the same UTF-8.
absl::Status RequireExactText(PostgresConnection& connection, const std::string& select) {
  const std::string_view encoding = connection.encoding();
  if (encoding != "EUC_JP" && encoding != "EUC_JIS_2004" && encoding != "EUC_TW")
    return absl::OkStatus();
  CURVESUM_ASSIGN_OR_RETURN(const Rows lossy,
                            connection.QueryAsUser(absl::Substitute(R"(
      SELECT FROM (SELECT pg_catalog.convert_to(ROW(q.*)::pg_catalog.text, '$0') AS own FROM ($1
      ) AS q) AS texts
      WHERE pg_catalog.convert(pg_catalog.convert(own, '$0', 'UTF8'), 'UTF8', '$0') OPERATOR(pg_catalog.<>) own
      LIMIT 1)",
                                                                    encoding, select)));
  if (lossy.empty()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("it has a character that ", encoding,
                   " writes in two ways, which UTF-8 cannot tell apart; "
                   "read that column's bytes with --query and convert_to(column, '",
                   encoding, "')"));
}

// Which cells of the rows that COPY sends are wanted.
struct Selection {
  std::string select;
  size_t width = 0;
  bool held = false;  // Whether all the tables behind it were checked before.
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
      if (!more_ && !selection_.held) return RequireUnchanged(connection_);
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
          chunk.spelled.Set(
              i, SpellNested(type, text, nested, chunk.spelled.room_in_row()).value_or(text));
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
  PostgresTable(std::shared_ptr<PostgresConnection> connection, Selection all, std::string from,
                std::vector<Column> columns, Description description)
      : connection_(std::move(connection)),
        from_(std::move(from)),
        columns_(std::move(columns)),
        selection_(std::move(all)) {
    description_ = std::move(description);
    description_.engine = table::Engine::kPostgresql;
    for (const Column& column : columns_) {
      description_.names.push_back(column.name);
      description_.native_types.push_back(column.native_type);
    }
  }

  absl::StatusOr<Layout> Select(std::span<const size_t> positions) override {
    if (!from_.empty())
      selection_ = {
          absl::StrCat("SELECT ", SelectList(description_.names, positions), " FROM ", from_),
          positions.size(), selection_.held};
    CURVESUM_RETURN_IF_ERROR(RequireExactText(*connection_, selection_.select));
    std::vector<std::optional<table::OwnType>> types;
    for (const size_t position : positions) {
      selection_.cells.emplace_back(from_.empty() ? position : types.size(),
                                    columns_[position].type);
      types.emplace_back(columns_[position].type.own_type(columns_[position].modifier));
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
    return catalogue_.Read(*connection_);
  }

  absl::Status Hold(const ChosenTables& tables) override {
    for (const auto* list : {&tables.read, &tables.excluded, &tables.derived}) {
      for (const CatalogueEntry& table : *list) {
        if (const Relation* relation = catalogue_.Find(table)) accounted_for_.insert(relation->oid);
      }
    }
    std::set<std::string> locked;
    for (const CatalogueEntry& table : tables.read)
      CURVESUM_RETURN_IF_ERROR(AtTable(table, Lock(table, locked)));
    return RequireUnchanged(*connection_, locked);
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        bool narrow) override {
    const Relation* const relation = catalogue_.Find(table);
    TypedTable::Description description = {.key = {"loid", "start"}, .may_be_empty = true};
    std::string from = kPiecesOfLargeObjects;
    if (relation != nullptr) {
      description.key = relation->key;
      description.can_be_narrowed = !relation->is_partitioned && HasOwnHeirs(*relation);
      if (narrow && description.can_be_narrowed)
        description.not_compared = {{"inheriting tables of", table.shown(), true}};
      from = narrow && !relation->is_partitioned ? "ONLY " + NameOf(table)
                                                 : FromClause(table, *relation);
    }
    std::vector<Column> columns = columns_[NameOf(table)];
    if (columns.empty()) {  // Its rows still count, and a record needs a field.
      columns = {{"(no columns)", {}}};
      from = absl::StrCat("(SELECT NULL AS \"(no columns)\" FROM ", from, ") AS rows");
    }
    return std::make_unique<PostgresTable>(
        connection_, Selection{.select = "", .held = relation == nullptr || !relation->is_view},
        from, std::move(columns), std::move(description));
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<Column> columns, connection_->Describe(sql));
    if (columns.empty()) return NotAQuery();
    return std::make_unique<PostgresTable>(connection_, Selection{sql, columns.size()}, "", columns,
                                           TypedTable::Description());
  }

  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    const Relation* const relation = catalogue_.Find(table);
    if (!table.kind.empty()) return std::nullopt;
    if (relation == nullptr) return TableRules();
    CURVESUM_ASSIGN_OR_RETURN(TableRules rules,
                              rules_.Of(*connection_, relation->oid, NameOf(table)));
    rules.key = relation->key;
    return rules;
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    const Relation* const relation = catalogue_.Find(table);
    if (relation == nullptr) return 0;
    std::set<std::string> oids = catalogue_.DescendantsOf(relation->oid);
    oids.insert(relation->oid);
    CURVESUM_ASSIGN_OR_RETURN(const Rows sum,
                              connection_->Query(R"(
        SELECT sum(greatest(reltuples::int8, pg_stat_get_live_tuples(oid))) FROM pg_class
        WHERE oid = ANY ($1::oid[]) AND relkind <> 'p')",
                                                 "{" + absl::StrJoin(oids, ",") + "}"));
    return CountIn(sum);
  }

  void Interrupt() override { connection_->Interrupt(); }

 private:
  using Relation = PostgresCatalogue::Relation;

  static std::string NameOf(const CatalogueEntry& table) {
    return absl::StrCat(QuotedName(table.schema), ".", QuotedName(table.name));
  }

  // Whether any table inherits from it and is read through it.
  bool HasOwnHeirs(const Relation& relation) const {
    return !std::ranges::includes(accounted_for_, catalogue_.DescendantsOf(relation.oid));
  }

  // A table has the rows that SELECT gives, less those of heirs that count by themselves.
  std::string FromClause(const CatalogueEntry& table, const Relation& relation) const {
    if (relation.is_partitioned) return NameOf(table);
    if (!HasOwnHeirs(relation)) return "ONLY " + NameOf(table);
    std::vector<std::string> apart;
    std::ranges::set_intersection(catalogue_.DescendantsOf(relation.oid), accounted_for_,
                                  std::back_inserter(apart));
    return absl::StrCat(NameOf(table), " WHERE tableoid OPERATOR(pg_catalog.<>) ALL ('{",
                        absl::StrJoin(apart, ","), "}'::pg_catalog.oid[])");
  }

  // Describing a statement locks the table that it names, and planning one locks the descendants.
  // LOCK TABLE would need more than a grant on some columns.
  absl::Status Lock(const CatalogueEntry& table, std::set<std::string>& locked) {
    const Relation* const relation = catalogue_.Find(table);
    const std::string from =
        relation != nullptr ? FromClause(table, *relation) : kPiecesOfLargeObjects;
    CURVESUM_ASSIGN_OR_RETURN(columns_[NameOf(table)],
                              connection_->Describe("SELECT * FROM " + from));
    if (relation == nullptr) return absl::OkStatus();
    locked.insert(relation->oid);
    if (!relation->is_partitioned && !HasOwnHeirs(*relation)) return absl::OkStatus();
    locked.merge(catalogue_.DescendantsOf(relation->oid));
    return connection_->QueryAsUser(absl::StrCat("SELECT FROM ", NameOf(table), " LIMIT 0"))
        .status();
  }

  std::shared_ptr<PostgresConnection> connection_ = std::make_shared<PostgresConnection>();
  PostgresCatalogue catalogue_;
  PostgresRules rules_;
  // The oids that are read, or left out, under their own names.
  std::set<std::string> accounted_for_;
  std::map<std::string, std::vector<Column>> columns_;
};

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connected<Postgres>;

}  // namespace curvesum::input
