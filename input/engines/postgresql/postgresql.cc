// The plugin that reads PostgreSQL, by COPY.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/catalogue.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/engines/postgresql/layout.h"
#include "curvesum/input/engines/postgresql/replication.h"
#include "curvesum/input/engines/postgresql/rules.h"
#include "curvesum/input/engines/postgresql/scan.h"
#include "curvesum/input/engines/postgresql/table.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/feed.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/own_type.h"

namespace curvesum::input {
namespace {

using Column = PostgresConnection::Column;

// Each large object is a row for every 256 KiB that it has begun, and has at least one.
constexpr const char* kPiecesOfLargeObjects = R"((
    WITH RECURSIVE pieces AS (
      SELECT oid AS loid, 0::pg_catalog.int8 AS start FROM pg_catalog.pg_largeobject_metadata
      UNION ALL
      SELECT loid, start OPERATOR(pg_catalog.+) 262144 FROM pieces
      WHERE pg_catalog.lo_get(loid, start OPERATOR(pg_catalog.+) 262144, 1) OPERATOR(pg_catalog.<>) '')
    SELECT loid, start, pg_catalog.lo_get(loid, start, 262144) AS data FROM pieces) AS objects)";

constexpr size_t kTablesLockedAtOnce = 64;
// For each helper.
constexpr size_t kTablesAhead = 8;

class Postgres final : public Database {
 public:
  absl::Status Open(const ConnectOptions& options) {
    session_ = std::make_shared<PostgresSession>(options);
    session_->most_ahead = kTablesAhead * (options.connections - 1);
    return connection().Open(options);
  }

  absl::StatusOr<std::vector<CatalogueEntry>> Catalogue() override {
    return catalogue_.Read(connection());
  }

  absl::Status Hold(const ChosenTables& tables) override {
    for (const auto* list : {&tables.read, &tables.excluded, &tables.derived}) {
      for (const CatalogueEntry& table : *list) {
        if (const Relation* relation = catalogue_.Find(table)) accounted_for_.insert(relation->oid);
      }
    }
    std::set<std::string> locked;
    for (size_t i = 0; i < tables.read.size(); ++i) {
      if (i % kTablesLockedAtOnce == 0) LockAhead(std::span(tables.read).subspan(i));
      const CatalogueEntry& table = tables.read[i];
      const absl::Status status = (columns_[KeyOf(table)] = Lock(table)).status();
      if (absl::IsUnavailable(status) || absl::IsCancelled(status)) return status;
      if (status.ok()) locked.merge(MembersOf(table));
    }
    connection().WorkOn("the catalogue");
    CURVESUM_ASSIGN_OR_RETURN(const auto changed, ChangedTables(connection(), locked));

    for (const CatalogueEntry& table :
         changed.empty() ? std::span<const CatalogueEntry>() : tables.read) {
      for (const std::string& oid : MembersOf(table)) {
        if (!changed.contains(oid)) continue;
        columns_[KeyOf(table)] = ChangedAfterSnapshot(changed.at(oid));
        locked.erase(oid);
      }
    }
    catalogue_.Measure(connection(), locked);
    return absl::OkStatus();
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(const CatalogueEntry& table,
                                                        const InputOptions& options) override {
    CURVESUM_ASSIGN_OR_RETURN(PostgresReading reading, ReadingOf(table, options));
    TypedTable::Description description = {.key = {"loid", "start"}, .may_be_empty = true};
    if (const Relation* const relation = catalogue_.Find(table)) {
      description.key = relation->key;
      description.can_be_narrowed = !relation->is_partitioned && MembersOf(table).size() > 1;
      if (options.narrow && description.can_be_narrowed)
        description.not_compared = {{"inheriting tables of", table.shown(), true}};
    }
    if (UserSql::IsIn(options)) CURVESUM_RETURN_IF_ERROR(AddUserSql(options, reading));
    return NewPostgresTable(session_, std::move(reading), std::move(description));
  }

  void Expect(std::span<const ExpectedTable> tables, const InputOptions& options) override {
    if (!session_->pool.has_helpers()) return;
    const absl::StatusOr<UserSql> sql = UserSql::Of(
        {.where = options.where}, "", {}, [](const std::string&) { return absl::OkStatus(); });
    if (!sql.ok()) return;
    session_->expected_where = sql->Where();
    for (const auto& [table, positions] : tables) {
      absl::StatusOr<PostgresReading> reading = ReadingOf(table, options);
      if (!reading.ok() || !Adopt(*sql, *reading).ok()) continue;

      if (reading->scan.is_small() && reading->reach == SqlReach::kNothing &&
          positions.back() < reading->values.size())
        session_->expected.push_back(reading->Select(positions));
      session_->next_expected[reading->subject] = session_->expected.size();
    }
  }

  absl::StatusOr<std::unique_ptr<TypedTable>> OpenQuery(const std::string& sql) override {
    PostgresReading reading = {.subject = "a table of the query", .query = sql};
    connection().WorkOn(reading.subject);
    CURVESUM_ASSIGN_OR_RETURN(reading.columns, connection().Describe(sql));
    if (reading.columns.empty()) return NotAQuery();
    return NewPostgresTable(session_, std::move(reading), {});
  }

  absl::StatusOr<std::optional<TableRules>> RulesOf(const CatalogueEntry& table) override {
    const Relation* const relation = catalogue_.Find(table);
    if (!table.kind.empty()) return std::nullopt;
    if (relation == nullptr) return TableRules{.engine = table::Engine::kPostgresql};
    CURVESUM_ASSIGN_OR_RETURN(TableRules rules,
                              rules_.Of(connection(), relation->oid, relation->name));
    rules.key = relation->key;
    return rules;
  }

  absl::StatusOr<uint64_t> EstimateRows(const CatalogueEntry& table) override {
    CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows sum,
                              connection().Query(R"(
        SELECT sum(CASE WHEN reltuples > 0 THEN reltuples::int8 ELSE pg_stat_get_live_tuples(oid) END)
        FROM pg_class WHERE oid = ANY ($1::oid[]) AND relkind <> 'p')",
                                                 OidArray(MembersOf(table))));
    return CountIn(sum);
  }

  absl::StatusOr<TableLayout> LayoutOf(const CatalogueEntry& table) override {
    const Relation* const relation = catalogue_.Find(table);
    if (relation == nullptr) return TableLayout{.refusal = "large objects are not rows of a table"};
    const std::set<std::string> members = MembersOf(table);
    CURVESUM_ASSIGN_OR_RETURN(TableLayout layout,
                              PostgresLayoutOf(connection(), relation->oid, members));
    layout.name = {table.schema, table.name};
    layout.only = members.size() == 1 && !relation->is_partitioned;
    return layout;
  }

  // The age counts the transactions that have written, from the first that the snapshot does not
  // see.
  absl::StatusOr<bool> WasWritten() override {
    CURVESUM_ASSIGN_OR_RETURN(
        const PostgresConnection::Rows age,
        connection().Query(
            "SELECT age((txid_snapshot_xmax(txid_current_snapshot()) % 4294967296)::text::xid)"));
    return CountIn(age) > 0;
  }

  bool can_renew() const override { return true; }

  absl::Status Release() override {
    CURVESUM_RETURN_IF_ERROR(session_->pool.Release());
    return connection().Release();
  }

  absl::Status Renew(const CatalogueEntry& table, bool for_scan) override {
    CURVESUM_RETURN_IF_ERROR(connection().Renew(/*shared=*/for_scan));
    const bool is_new = !columns_.contains(KeyOf(table));
    CURVESUM_RETURN_IF_ERROR((columns_[KeyOf(table)] = Lock(table)).status());
    const std::set<std::string> members = MembersOf(table);
    CURVESUM_ASSIGN_OR_RETURN(const auto changed, ChangedTables(connection(), members));
    if (!changed.empty()) return ChangedAfterSnapshot(changed.begin()->second);
    if (const Relation* const relation = catalogue_.Find(table);
        relation != nullptr && (for_scan || relation->is_partitioned))
      CURVESUM_RETURN_IF_ERROR(catalogue_.RequireSameDescendants(connection(), relation->oid));
    if (for_scan || is_new) catalogue_.Measure(connection(), members);
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<Feed>> FeedsOf(const CatalogueEntry& table, bool of_copy) override {
    return PostgresFeedsOf(connection(), table, MembersOf(table), of_copy);
  }

  absl::Status Recover() override {
    CURVESUM_RETURN_IF_ERROR(session_->pool.Settle());
    return connection().Query("SELECT").status();
  }

  bool counts_its_bytes() const override { return true; }

  void Interrupt() override { connection().Interrupt(); }

 private:
  using Relation = PostgresCatalogue::Relation;
  using Key = std::pair<std::string, std::string>;

  static Key KeyOf(const CatalogueEntry& table) { return {table.schema, table.name}; }

  PostgresConnection& connection() const { return session_->connection; }

  // A table has the rows that SELECT gives, less those of heirs that count by themselves.
  std::set<std::string> MembersOf(const CatalogueEntry& table, bool narrow = false) const {
    const Relation* const relation = catalogue_.Find(table);
    if (relation == nullptr) return {};
    std::set<std::string> members = catalogue_.DescendantsOf(relation->oid);
    if (!relation->is_partitioned)
      std::erase_if(members,
                    [&](const std::string& oid) { return narrow || accounted_for_.contains(oid); });
    members.insert(relation->oid);
    return members;
  }

  PostgresScan ScanOf(const CatalogueEntry& table, const std::set<std::string>& members,
                      bool with_sql) const {
    const Relation* const relation = catalogue_.Find(table);
    if (relation == nullptr) return {.whole = {kPiecesOfLargeObjects}, .held = true};
    return PostgresScan::Of(catalogue_, *relation, members, with_sql);
  }

  // Describing a statement locks the table that it names, and planning one locks the descendants.
  // LOCK TABLE would need more than a grant on some columns.
  absl::StatusOr<std::vector<Column>> Lock(const CatalogueEntry& table) {
    const std::set<std::string> members = MembersOf(table);
    const std::string from = ScanOf(table, members, /*with_sql=*/false).whole.from;
    connection().WorkOn(SubjectOf(table), members);
    if (members.size() > 1)
      CURVESUM_RETURN_IF_ERROR(
          connection().QueryAsUser(absl::StrCat("SELECT FROM ", from, " LIMIT 0")).status());
    return connection().Describe("SELECT * FROM " + from);
  }

  // For the first of these that take nothing but a description.
  void LockAhead(std::span<const CatalogueEntry> tables) {
    std::vector<std::string> statements;
    for (const CatalogueEntry& table : tables.first(std::min(tables.size(), kTablesLockedAtOnce))) {
      if (const std::set<std::string> members = MembersOf(table); members.size() == 1)
        statements.push_back("SELECT * FROM " +
                             ScanOf(table, members, /*with_sql=*/false).whole.from);
    }
    if (statements.size() > 1) connection().DescribeAhead(statements);
  }

  // Without the user's SQL.
  absl::StatusOr<PostgresReading> ReadingOf(const CatalogueEntry& table,
                                            const InputOptions& options) {
    PostgresReading reading = {SubjectOf(table), MembersOf(table, options.narrow)};
    CURVESUM_RETURN_IF_ERROR(columns_[KeyOf(table)].status());
    reading.columns = *columns_[KeyOf(table)];
    reading.scan = ScanOf(table, reading.oids, UserSql::IsIn(options));
    if (reading.scan.held) reading.reach = SqlReach::kNothing;
    for (const Column& column : reading.columns) reading.values.push_back(QuotedName(column.name));
    if (reading.columns.empty()) {  // Its rows still count, and a record needs a field.
      reading.columns = {{"(no columns)", {}}};
      reading.values = {"NULL"};
    }
    return reading;
  }

  absl::Status Adopt(UserSql sql, PostgresReading& reading) {
    reading.sql = std::move(sql);
    if (!reading.sql.filters() && reading.sql.expressions().empty()) return absl::OkStatus();
    if (!functions_) {
      CURVESUM_ASSIGN_OR_RETURN(
          const PostgresConnection::Rows rows,
          connection().Query(
              "SELECT DISTINCT proname FROM pg_proc WHERE oid >= 16384 AND provolatile <> 'i'"));
      functions_.emplace();
      for (const std::vector<std::string>& row : rows) functions_->push_back(row[0]);
    }
    reading.reach = std::max(reading.reach, ReachOf(reading.sql, *functions_));
    return absl::OkStatus();
  }

  absl::Status AddUserSql(const InputOptions& options, PostgresReading& reading) {
    std::vector<std::string> names(reading.columns.size());
    std::ranges::transform(reading.columns, names.begin(), &Column::name);
    connection().WorkOn(reading.subject, reading.oids);
    const auto check = [&](const std::string& sql) { return connection().Describe(sql).status(); };
    CURVESUM_ASSIGN_OR_RETURN(UserSql sql,
                              UserSql::Of(options, reading.scan.whole.from, names, check));
    CURVESUM_RETURN_IF_ERROR(Adopt(std::move(sql), reading));
    std::vector<size_t> positions;
    for (const auto& [position, expression] : reading.sql.expressions()) {
      reading.values[position] = expression;
      positions.push_back(position);
    }
    if (positions.empty()) return absl::OkStatus();
    CURVESUM_ASSIGN_OR_RETURN(const std::vector<Column> columns,
                              connection().Describe(reading.Select(positions)));
    if (columns.size() != positions.size())
      return absl::InvalidArgumentError("--expr must give one value");
    for (size_t i = 0; i < positions.size(); ++i) {
      reading.columns[positions[i]] = columns[i];
      reading.columns[positions[i]].name = names[positions[i]];
    }
    return absl::OkStatus();
  }

  std::shared_ptr<PostgresSession> session_;
  PostgresCatalogue catalogue_;
  PostgresRules rules_;
  std::optional<std::vector<std::string>> functions_;  // As for ReachOf.
  // The oids that are read, or left out, under their own names.
  std::set<std::string> accounted_for_;
  std::map<Key, absl::StatusOr<std::vector<Column>>> columns_;  // Or why the table is not held.
};

}  // namespace

extern "C" DatabasePlugin* const curvesum_plugin = Connected<Postgres>;

}  // namespace curvesum::input
