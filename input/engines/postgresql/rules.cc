#include "curvesum/input/engines/postgresql/rules.h"

#include <tuple>

#include "absl/strings/substitute.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/table/own_type.h"

namespace curvesum::input {
namespace {

constexpr const char* kNotNull = R"(
    SELECT attrelid, attname FROM pg_attribute a JOIN pg_type t ON t.oid = atttypid
    JOIN pg_class c ON c.oid = attrelid
    WHERE attrelid >= 16384 AND relkind IN ('r', 'p') AND attnum > 0 AND (attnotnull OR typnotnull))";

// The sequences that a column owns, or whose next value is its default. With no table for its
// second argument, pg_get_expr takes no lock.
constexpr const char* kSequences = R"(
    SELECT attrelid, attname, seqrelid::regclass, seqincrement,
           has_sequence_privilege(seqrelid, 'SELECT') AND has_column_privilege(attrelid, attnum, 'SELECT')
    FROM (SELECT objid, refobjid, refobjsubid FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype IN ('a', 'i')
          UNION
          SELECT refobjid, adrelid, adnum FROM pg_depend JOIN pg_attrdef d ON d.oid = objid
          WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_class'::regclass AND
                CASE WHEN adbin::text !~ '{VAR ' THEN pg_get_expr(adbin, 0) ~ '^nextval[(].*[)]$' END
         ) AS used (counter, owner, place)
    JOIN pg_sequence ON seqrelid = counter JOIN pg_attribute ON attrelid = owner AND attnum = place
    WHERE NOT seqcycle AND atttypid = ANY ('{int2,int4,int8,numeric}'::regtype[])
    ORDER BY attnum, seqrelid)";

// A sequence knows no snapshot, so a writer can only have moved it further ahead.
constexpr const char* kLateValue = R"(
    SELECT next, reached
    FROM (SELECT last_value::numeric + is_called::int * ($0)::int8 AS next FROM $1) AS counter,
         (SELECT $2($3) AS reached FROM $4) AS used
    WHERE (next - reached) * ($0) <= 0)";

}  // namespace

absl::Status PostgresRules::Load(PostgresConnection& connection) {
  CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows columns, connection.Query(kNotNull));
  CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows sequences, connection.Query(kSequences));
  for (const std::vector<std::string>& row : columns) not_null_[row[0]].push_back(row[1]);
  for (const std::vector<std::string>& row : sequences) sequences_[row[0]].push_back(row);
  loaded_ = true;
  return absl::OkStatus();
}

absl::StatusOr<TableRules> PostgresRules::Of(PostgresConnection& connection, const std::string& oid,
                                             const std::string& name) {
  if (!loaded_) CURVESUM_RETURN_IF_ERROR(Load(connection));
  TableRules rules = {.engine = table::Engine::kPostgresql, .not_null = not_null_[oid]};
  for (const std::vector<std::string>& row : sequences_[oid]) {
    const auto& [column, sequence, step, readable] = std::tie(row[1], row[2], row[3], row[4]);
    if (readable != "t") {
      rules.unreadable_counters.push_back(sequence);
      continue;
    }
    CURVESUM_ASSIGN_OR_RETURN(const PostgresConnection::Rows late,
                              connection.Query(absl::Substitute(
                                  kLateValue, step, sequence, step.starts_with('-') ? "min" : "max",
                                  QuotedName(column), name)));
    if (!late.empty())
      rules.late_counters.push_back({column, "the sequence " + sequence, late[0][0], late[0][1]});
  }
  return rules;
}

}  // namespace curvesum::input
