#include "curvesum/input/engines/sqlite/layout.h"

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/sqlite/connection.h"
#include "curvesum/input/engines/sqlite/table.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {
namespace {

using Rows = SqliteConnection::Rows;

// A foreign key may spell its parent in any case, and leave out the columns of a primary key.
constexpr const char* kForeignKeys = R"(
    SELECT f.seq, c.name, p.name, f."from", k.name,
           f.on_delete NOT IN ('NO ACTION', 'RESTRICT') OR f.on_update NOT IN ('NO ACTION', 'RESTRICT')
    FROM pragma_table_list c, pragma_foreign_key_list(c.name, 'main') f, pragma_table_list(f."table") p,
         pragma_table_xinfo(p.name, 'main') k
    WHERE c.schema = 'main' AND c.type = 'table' AND p.schema = 'main' AND
          coalesce(k.name = f."to" COLLATE NOCASE, k.pk = f.seq + 1)
    ORDER BY c.name, f.id, f.seq)";

// The rowid is the one key that has no index.
constexpr const char* kUniques = R"(
    SELECT i.seqno, i.name, l.seq FROM pragma_index_list($0, 'main') l, pragma_index_info(l.name, 'main') i
    WHERE l."unique" AND NOT l.partial AND
          NOT EXISTS (SELECT 1 FROM pragma_index_info(l.name, 'main') WHERE name IS NULL)
    UNION ALL
    SELECT 0, name, -1 FROM pragma_table_info($0, 'main')
    WHERE pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list($0, 'main') WHERE origin = 'pk')
    ORDER BY 3, 1)";

constexpr const char* kColumns = R"(
    SELECT name, hidden > 1, "notnull" AND dflt_value IS NULL AND NOT (pk AND upper(type) = 'INTEGER'),
           (SELECT encoding FROM pragma_encoding),
           cid IN (SELECT i.cid FROM pragma_index_list($0, 'main') l, pragma_index_xinfo(l.name, 'main') i
                   WHERE l."unique" AND upper(i.coll) = 'NOCASE')
    FROM pragma_table_xinfo($0, 'main'))";

// A script defers them all.
absl::StatusOr<std::vector<TableLayout::ForeignKey>> AllForeignKeys(SqliteConnection& connection) {
  CURVESUM_ASSIGN_OR_RETURN(const Rows rows, connection.Query(kForeignKeys));
  std::vector<TableLayout::ForeignKey> keys;
  for (const std::vector<std::string>& row : rows) {
    if (row[0] == "0" || keys.empty())
      keys.push_back({.child = {"main", row[1]},
                      .parent = {"main", row[2]},
                      .deferrable = true,
                      .may_cascade = row[5] == "1"});
    keys.back().child_columns.push_back(row[3]);
    keys.back().parent_columns.push_back(row[4]);
  }
  return keys;
}

}  // namespace

absl::StatusOr<TableLayout> SqliteLayouts::Of(SqliteConnection& connection,
                                              const std::string& table) {
  const auto ask = [&](const char* sql) {
    return connection.Query(absl::Substitute(sql, QuotedName(table, "'")));
  };
  CURVESUM_ASSIGN_OR_RETURN(
      const Rows kind,
      ask("SELECT type, wr, strict FROM pragma_table_list($0) WHERE schema = 'main'"));
  if (kind.empty()) return DroppedDuringTheRun();
  TableLayout layout = {.name = {"main", table}, .strict = kind[0][2] == "1"};
  if (kind[0][0] != "table")
    layout.refusal = absl::StrCat("it is a ", kind[0][0], " table, whose module keeps its rows");

  CURVESUM_ASSIGN_OR_RETURN(const Rows columns, ask(kColumns));
  std::vector<std::string> names;
  for (const std::vector<std::string>& row : columns) {
    layout.columns.push_back({.name = names.emplace_back(row[0]),
                              .generated = row[1] == "1",
                              .required = row[2] == "1",
                              .ignores_case = row[4] == "1",
                              .charset = row[3]});
  }
  if (kind[0][1] == "0") layout.rowid = NameOfRowid(names);

  CURVESUM_ASSIGN_OR_RETURN(const Rows uniques, ask(kUniques));
  for (const std::vector<std::string>& row : uniques) {
    if (row[0] == "0") layout.uniques.emplace_back();
    layout.uniques.back().columns.push_back(row[1]);
  }

  if (!foreign_keys_) {
    CURVESUM_ASSIGN_OR_RETURN(foreign_keys_, AllForeignKeys(connection));
  }
  for (const TableLayout::ForeignKey& key : *foreign_keys_) {
    if (key.child == layout.name || key.parent == layout.name) layout.foreign_keys.push_back(key);
  }
  return layout;
}

}  // namespace curvesum::input
