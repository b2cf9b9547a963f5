#include "curvesum/input/engines/postgresql/catalogue.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::input {
namespace {

// Whatever users have made has an oid from 16384 on, in whichever schema it lies. Older servers
// have no column for a partition whose DETACH was left half done.
constexpr const char* kRelations = R"(
    SELECT c.oid, nspname, relname, relkind, relispartition, inhparent,
           to_jsonb(i) ->> 'inhdetachpending', nspname ~ '^(pg_|information_schema$)',
           relkind IN ('r', 'm') AND relam IN (0, 2),
           has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') AND
             NOT row_security_active(c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    LEFT JOIN pg_inherits i ON inhrelid = c.oid
    WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'f') AND relpersistence <> 't')";

constexpr const char* kKeys = R"(
    SELECT nspname, relname, attname
    FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
    JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE contype = 'p' AND c.oid >= 16384 ORDER BY array_position(conkey, attnum))";

constexpr const char* kSizes = R"(
    SELECT oid, pg_relation_size(oid) / page, coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) / page
    FROM pg_class, CAST(current_setting('block_size') AS int) AS page
    WHERE oid IN (SELECT unnest($1::oid[])) AND relkind IN ('r', 'm'))";

// The rows of pg_class are the snapshot's, while the functions and the casts see the present. `$0`
// finds the partitions that a view or a query has lost.
constexpr const char* kChanged = R"(
    WITH locked AS (SELECT relation AS oid FROM pg_locks
                    WHERE pid = pg_backend_pid() AND locktype = 'relation' AND relation >= 16384)
    SELECT c.oid, relname::text FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND CASE
      WHEN c.oid IN (SELECT oid FROM locked)
      THEN relfilenode <> pg_relation_filenode(c.oid) OR
           c.oid::regclass::text NOT IN (format('%I.%I', nspname, relname), quote_ident(relname))
      ELSE c.oid IN (SELECT unnest($$1::oid[])) $0 END
    UNION ALL
    SELECT oid, oid::regclass::text FROM locked
    WHERE NOT EXISTS (SELECT FROM pg_class c WHERE c.oid = locked.oid) AND pg_get_indexdef(oid) IS NULL)";
constexpr const char* kLostPartition = R"(
    OR relispartition AND pg_partition_root(c.oid) IS NULL AND
       c.oid IN (SELECT inhrelid FROM pg_inherits JOIN locked ON locked.oid = inhparent))";
constexpr int kVersionWithPartitionRoot = 120000;

std::string KindOfRelation(std::string_view letter) {
  if (letter == "v") return "view";
  if (letter == "m") return "materialized view";
  return letter == "f" ? "foreign table" : "";
}

// Whether they exist or not. The user's own schema is on the path by default.
bool NamesSeveralSchemas(std::string_view search_path) {
  size_t named = 0;
  for (const std::string_view schema : absl::StrSplit(search_path, ','))
    named += absl::StripAsciiWhitespace(schema) == "\"$user\"" ? 0 : 1;
  return named > 1;
}

}  // namespace

absl::StatusOr<std::vector<CatalogueEntry>> PostgresCatalogue::Read(
    PostgresConnection& connection) {
  using Rows = PostgresConnection::Rows;
  CURVESUM_ASSIGN_OR_RETURN(
      const Rows path,
      connection.QueryAsUser("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))"));
  CURVESUM_ASSIGN_OR_RETURN(const Rows rows, connection.Query(kRelations));
  std::vector<CatalogueEntry> tables;
  std::map<std::string, size_t> first_on_path;  // For each name.
  const auto place_on_path = [&](const std::string& schema) -> size_t {
    return std::ranges::find(path, std::vector{schema}) - path.begin();
  };
  for (const std::vector<std::string>& row : rows) {
    const auto& [oid, schema, name, letter, partition, parent, detaching, in_system_schema] =
        std::tie(row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]);
    // Its parent no longer shows the rows of a half-detached partition.
    const bool detached = detaching == "true";
    if (!parent.empty() && !detached) children_.emplace(parent, oid);
    const auto [relation, is_new] =
        relations_.emplace(std::pair(schema, name),
                           Relation{.oid = oid,
                                    .is_view = letter == "v",
                                    .is_partitioned = letter == "p",
                                    .name = absl::StrCat(QuotedName(schema), ".", QuotedName(name)),
                                    .is_heap = row[8] == "t",
                                    .is_open = row[9] == "t"});
    if (!is_new) continue;  // It has several parents.
    by_oid_[oid] = &relation->second;
    const bool part = partition == "t" && !detached;
    const std::string kind = part ? "" : KindOfRelation(letter);
    tables.push_back({schema, name, false, !part && kind.empty(), kind, false,
                      detached || in_system_schema == "t"});
    size_t& first = first_on_path.try_emplace(name, path.size()).first->second;
    first = std::min(first, place_on_path(schema));
  }
  const bool several = path.size() > 1 || NamesSeveralSchemas(connection.search_path());
  for (CatalogueEntry& table : tables) {
    const size_t place = place_on_path(table.schema);
    if (place == path.size() || table.name == kLargeObjects) continue;
    table.bare = place == first_on_path[table.name];
    table.on_path = several;
  }

  CURVESUM_ASSIGN_OR_RETURN(const Rows keys, connection.Query(kKeys));
  for (const std::vector<std::string>& row : keys)
    relations_[{row[0], row[1]}].key.push_back(row[2]);
  CURVESUM_ASSIGN_OR_RETURN(const Rows objects,
                            connection.Query("SELECT FROM pg_largeobject_metadata LIMIT 1"));
  if (!objects.empty())
    tables.push_back({.schema = "pg_catalog",
                      .name = kLargeObjects,
                      .bare = true,
                      .listed = true,
                      .late = true});
  return tables;
}

const PostgresCatalogue::Relation* PostgresCatalogue::Find(const CatalogueEntry& table) const {
  const auto found = relations_.find({table.schema, table.name});
  return found != relations_.end() ? &found->second : nullptr;
}

std::set<std::string> PostgresCatalogue::DescendantsOf(const std::string& oid) const {
  std::set<std::string> all;
  for (auto [child, end] = children_.equal_range(oid); child != end; ++child) {
    all.insert(child->second);
    all.merge(DescendantsOf(child->second));
  }
  return all;
}

absl::Status PostgresCatalogue::RequireSameDescendants(PostgresConnection& connection,
                                                       const std::string& oid) const {
  std::set<std::string> known = DescendantsOf(oid);
  known.insert(oid);
  CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows rows, connection.Query(R"(
      SELECT inhrelid FROM pg_inherits i JOIN pg_class c ON c.oid = inhrelid
      WHERE inhparent = ANY ($1::oid[]) AND relpersistence <> 't' AND
            to_jsonb(i) ->> 'inhdetachpending' IS DISTINCT FROM 'true')",
                                                                                  OidArray(known)));
  std::set<std::string> present = {oid};
  for (const std::vector<std::string>& row : rows) present.insert(row[0]);
  return present == known
             ? absl::OkStatus()
             : absl::AbortedError("its partitions or heirs changed during the run; try again");
}

void PostgresCatalogue::Measure(PostgresConnection& connection, const std::set<std::string>& oids) {
  using Rows = PostgresConnection::Rows;
  for (const std::vector<std::string>& row :
       connection.Query(kSizes, OidArray(oids)).value_or(Rows())) {
    Relation& relation = *by_oid_.at(row[0]);
    if (absl::SimpleAtoi(row[1], &relation.pages) &&
        absl::SimpleAtoi(row[2], &relation.pages_with_toast))
      relation.pages_with_toast += relation.pages;
  }
}

absl::StatusOr<std::map<std::string, std::string>> ChangedTables(
    PostgresConnection& connection, const std::set<std::string>& oids) {
  const std::string sql = absl::Substitute(
      kChanged, connection.version() >= kVersionWithPartitionRoot ? kLostPartition : "");
  CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows rows,
                            connection.Query(sql, OidArray(oids)));
  std::map<std::string, std::string> changed;
  for (const std::vector<std::string>& row : rows) changed.emplace(row[0], row[1]);
  return changed;
}

absl::Status ChangedAfterSnapshot(std::string_view table) {
  return absl::AbortedError(absl::StrCat(
      "the table ", Quoted(table),
      " was truncated, rewritten, replaced or detached after the snapshot began; try again"));
}

}  // namespace curvesum::input
