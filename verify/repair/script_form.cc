#include "curvesum/verify/repair/script_form.h"

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"

namespace curvesum::verify {
namespace {

// Any error ends the transaction. Only psql could hide that, by savepoints of its own.
class PostgresForm final : public ScriptForm {
 public:
  std::string Begin(const input::TableLayout& layout) const override {
    const SqlColumn text = {{.charset = "SQL_ASCII"}};
    return absl::StrCat(
        R"(\set ON_ERROR_STOP on
\set ON_ERROR_ROLLBACK off
\set QUIET on
SET client_encoding = 'UTF8';
BEGIN;
SET LOCAL standard_conforming_strings = on;
SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO';
SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex';
SET LOCAL lc_monetary = 'C';
SET LOCAL array_nulls = on;
SET LOCAL xmloption = 'content';
SET LOCAL row_security = off;
SET CONSTRAINTS ALL DEFERRED;
)",
        Block(absl::StrCat("PERFORM pg_catalog.set_config('search_path', ",
                           *PostgresDialect().Literal(text, {layout.search_path}), ", true);")));
  }

  std::string Check(uint64_t step, const std::string& from, uint64_t rows,
                    std::string_view why) const override {
    return Block(absl::StrCat("IF (SELECT pg_catalog.count(*) FROM ", from, ") <> ", rows, "\n",
                              Raise(step, why)));
  }

  std::string Insert(uint64_t /*step*/, const std::string& into, const std::string& values,
                     bool overrides) const override {
    return absl::StrCat("INSERT INTO ", into, overrides ? " OVERRIDING SYSTEM VALUE" : "",
                        "\nVALUES (", values, ");\n");
  }

  std::string Change(uint64_t step, const GuardedChange& change,
                     const input::TableLayout& layout) const override {
    const std::string some = absl::StrCat(" FROM ", change.table, " WHERE ", change.condition,
                                          " LIMIT ", change.rows, ")");
    const std::string condition = !change.of_more ? change.condition
                                  : layout.only
                                      ? absl::StrCat("ctid = ANY (ARRAY(SELECT ctid", some, ")")
                                      : "(tableoid, ctid) IN (SELECT tableoid, ctid" + some;
    return Block(absl::StrCat(change.is_update ? "UPDATE " : "DELETE ", change.head, "\nWHERE ",
                              condition, ";\nIF NOT FOUND ", Raise(step, kRowChanged)));
  }

  std::string End(uint64_t /*steps*/) const override { return "COMMIT;\n"; }

 private:
  static std::string Raise(uint64_t step, std::string_view why) {
    return absl::StrCat("THEN RAISE 'step ", step, ": ", why, "'; END IF;");
  }

  static std::string Block(const std::string& statements) {
    std::string quote = "$$";
    while (absl::StrContains(statements, quote)) quote.insert(1, "x");
    // FOUND is the one variable that a column could be taken for.
    const bool hides = absl::StrContains(statements, "\"found\"");
    return absl::StrCat("DO ", quote, hides ? " #variable_conflict use_column\n" : "", "BEGIN\n",
                        statements, "\nEND", quote, ";\n");
  }
};

// A variable counts the steps that have succeeded, and each runs only after all before it.
class MysqlForm final : public ScriptForm {
 public:
  std::string Begin(const input::TableLayout& /*layout*/) const override {
    return R"(SET NAMES utf8mb4;
SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,ANSI_QUOTES,NO_BACKSLASH_ESCAPES';
SET time_zone = '+00:00', foreign_key_checks = 1, unique_checks = 1, sql_auto_is_null = 0, sql_safe_updates = 0;
SET @done = NULL;
SET autocommit = 0, @done = 0;
START TRANSACTION;
)";
  }

  std::string Check(uint64_t step, const std::string& from, uint64_t rows,
                    std::string_view /*why*/) const override {
    return absl::StrCat("SET @done = @done + (@done = ", step - 1, " AND (SELECT COUNT(*) FROM ",
                        from, ") = ", rows, ");\n");
  }

  std::string Insert(uint64_t step, const std::string& into, const std::string& values,
                     bool /*overrides*/) const override {
    return absl::StrCat("INSERT INTO ", into, "\nSELECT ", values,
                        "\nFROM DUAL WHERE @done = ", step - 1, Count(1));
  }

  std::string Change(uint64_t step, const GuardedChange& change,
                     const input::TableLayout& /*layout*/) const override {
    const std::string sql = absl::StrCat(change.is_update ? "UPDATE " : "DELETE ", change.head,
                                         "\nWHERE ", change.condition, " AND @done = ", step - 1,
                                         change.of_more ? absl::StrCat(" LIMIT ", change.rows) : "",
                                         Count(change.rows));
    // InnoDB would take another letter case for another parent.
    return change.keeps_its_keys
               ? absl::StrCat("SET foreign_key_checks = 0;\n", sql, "SET foreign_key_checks = 1;\n")
               : sql;
  }

  // Outside a stored program, a bad setting is the one way to an error of our own.
  std::string End(uint64_t steps) const override {
    return absl::Substitute(R"(SET @finish = IF(@done = $0, 'COMMIT', 'ROLLBACK');
PREPARE finish FROM @finish;
EXECUTE finish;
SET autocommit = 1;
SET sql_mode = IF(@done = $0, @@sql_mode, CONCAT('step ', IFNULL(@done, 0) + 1, ' failed and nothing was done: the copy has changed or a key or check forbids it'));
)",
                            steps);
  }

 private:
  static std::string Count(uint64_t rows) {
    return absl::StrCat(";\nSET @done = @done + (ROW_COUNT() = ", rows, ");\n");
  }
};

// A table lists the steps that have failed, and none runs after one. If an error ends the
// transaction, that table goes with it, and then none can run either. OR ABORT overrides a table's
// own ON CONFLICT REPLACE.
class SqliteForm final : public ScriptForm {
 public:
  std::string Begin(const input::TableLayout& /*layout*/) const override {
    return R"(PRAGMA foreign_keys = ON;
BEGIN;
PRAGMA defer_foreign_keys = ON;
CREATE TEMP TABLE curvesum_failed (step, last CONSTRAINT "nothing was done: the copy has changed, or a key or check forbids a step" CHECK (NOT last));
DELETE FROM temp.curvesum_failed;
)";
  }

  std::string Check(uint64_t step, const std::string& from, uint64_t rows,
                    std::string_view /*why*/) const override {
    return FailUnless(step, absl::StrCat("(SELECT count(*) FROM ", from, ")"), rows);
  }

  std::string Insert(uint64_t step, const std::string& into, const std::string& values,
                     bool /*overrides*/) const override {
    return absl::StrCat("INSERT OR ABORT INTO ", into, "\nSELECT ", values, "\nWHERE ", kNoneFailed,
                        FailUnless(step, "changes()", 1));
  }

  std::string Change(uint64_t step, const GuardedChange& change,
                     const input::TableLayout& layout) const override {
    const std::string condition =
        change.of_more
            ? absl::StrCat(layout.rowid, " IN (SELECT ", layout.rowid, " FROM ", change.table,
                           " WHERE ", change.condition, " LIMIT ", change.rows, ")")
            : change.condition;
    return absl::StrCat(change.is_update ? "UPDATE OR ABORT " : "DELETE ", change.head, "\nWHERE ",
                        condition, "\nAND ", kNoneFailed,
                        FailUnless(step, "changes()", change.rows));
  }

  std::string End(uint64_t /*steps*/) const override {
    return R"(SELECT 'step ' || step || ' failed' FROM temp.curvesum_failed ORDER BY step LIMIT 1;
UPDATE OR ROLLBACK temp.curvesum_failed SET last = 1;
DROP TABLE IF EXISTS temp.curvesum_failed;
COMMIT;
)";
  }

 private:
  static constexpr std::string_view kNoneFailed =
      "NOT EXISTS (SELECT 1 FROM temp.curvesum_failed);\n";

  // If it adds no row, changes() is then 0 for a statement that cannot even start.
  static std::string FailUnless(uint64_t step, const std::string& count, uint64_t rows) {
    return absl::StrCat("INSERT INTO temp.curvesum_failed (step) SELECT ", step, " WHERE ", count,
                        " <> ", rows, ";\n");
  }
};

}  // namespace

const ScriptForm& ScriptForm::Of(table::Engine engine) {
  static const PostgresForm postgres;
  static const MysqlForm mysql;
  static const SqliteForm sqlite;
  if (engine == table::Engine::kPostgresql) return postgres;
  return engine == table::Engine::kMysql ? static_cast<const ScriptForm&>(mysql) : sqlite;
}

}  // namespace curvesum::verify
