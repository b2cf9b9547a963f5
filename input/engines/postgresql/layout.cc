#include "curvesum/input/engines/postgresql/layout.h"

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {
namespace {

using Rows = PostgresConnection::Rows;

// What older servers have no column for is read through JSON. An enum has a row for each member.
constexpr const char* kColumns = R"(
    SELECT attname, to_jsonb(a) ->> 'attgenerated' <> '', attidentity = 'a',
           (attnotnull OR typnotnull) AND NOT atthasdef AND attidentity = '' AND typdefault IS NULL,
           enumlabel IS NOT NULL, enumlabel, typname = 'citext' OR attcollation IN (
             SELECT oid FROM pg_collation c WHERE to_jsonb(c) ->> 'collisdeterministic' = 'false')
    FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
    LEFT JOIN pg_enum ON enumtypid IN (atttypid, typbasetype, typelem)
    WHERE attrelid = $1::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum, enumsortorder)";

constexpr const char* kUniques = R"(
    SELECT place, attname, NOT indimmediate
    FROM pg_index i CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY AS k (number, place)
    JOIN pg_attribute ON attrelid = indrelid AND attnum = number
    WHERE indrelid = $1::oid AND indisunique AND indexprs IS NULL AND indpred IS NULL AND
          place <= coalesce((to_jsonb(i) ->> 'indnkeyatts')::int, indnatts)
    ORDER BY indexrelid, place)";

// A partition repeats the keys of its table.
constexpr const char* kForeignKeys = R"(
    SELECT place, cn.nspname, c.relname, pn.nspname, p.relname, ca.attname, pa.attname, condeferrable,
           confdeltype IN ('c', 'n', 'd') OR confupdtype IN ('c', 'n', 'd'), confupdtype IN ('a', 'r')
    FROM pg_constraint f CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY AS k (child, parent, place)
    JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
    JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
    JOIN pg_attribute ca ON ca.attrelid = conrelid AND ca.attnum = child
    JOIN pg_attribute pa ON pa.attrelid = confrelid AND pa.attnum = parent
    WHERE contype = 'f' AND ARRAY[conrelid, confrelid] && $1::oid[] AND NOT EXISTS (
      SELECT FROM pg_constraint o
      WHERE o.oid = (to_jsonb(f) ->> 'conparentid')::oid AND ARRAY[o.conrelid, o.confrelid] && $1::oid[])
    ORDER BY f.oid, place)";

}  // namespace

absl::StatusOr<TableLayout> PostgresLayoutOf(PostgresConnection& connection, const std::string& oid,
                                             const std::set<std::string>& members) {
  TableLayout layout = {.search_path = connection.search_path()};
  CURVESUM_ASSIGN_OR_RETURN(const Rows columns, connection.Query(kColumns, oid));
  for (const std::vector<std::string>& row : columns) {
    if (layout.columns.empty() || layout.columns.back().name != row[0]) {
      layout.columns.push_back({.name = row[0],
                                .generated = row[1] == "t",
                                .fixed = row[2] == "t",
                                .required = row[3] == "t",
                                .ignores_case = row[6] == "t",
                                .charset = std::string(connection.encoding())});
    }
    if (row[4] == "t") layout.columns.back().members.push_back(row[5]);
  }

  CURVESUM_ASSIGN_OR_RETURN(const Rows uniques, connection.Query(kUniques, oid));
  for (const std::vector<std::string>& row : uniques) {
    if (row[0] == "1") layout.uniques.push_back({.deferrable = row[2] == "t"});
    layout.uniques.back().columns.push_back(row[1]);
  }

  CURVESUM_ASSIGN_OR_RETURN(const Rows keys, connection.Query(kForeignKeys, OidArray(members)));
  for (const std::vector<std::string>& row : keys) {
    if (row[0] == "1") {
      layout.foreign_keys.push_back({.child = {row[1], row[2]},
                                     .parent = {row[3], row[4]},
                                     .deferrable = row[7] == "t",
                                     .may_cascade = row[8] == "t",
                                     .ignores_updates = row[9] == "t"});
    }
    layout.foreign_keys.back().child_columns.push_back(row[5]);
    layout.foreign_keys.back().parent_columns.push_back(row[6]);
  }
  return layout;
}

}  // namespace curvesum::input
