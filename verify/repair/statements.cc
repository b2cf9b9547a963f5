#include "curvesum/verify/repair/statements.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/repair/row_change.h"
#include "curvesum/verify/repair/script_form.h"
#include "curvesum/verify/repair/target.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

using Kind = RowChange::Kind;

absl::StatusOr<std::string> InColumn(const ComparedColumn& column,
                                     absl::StatusOr<std::string> sql) {
  if (!sql.ok())
    return At("column " + Quoted(column.layout.name) + " has a value that SQL cannot name",
              sql.status());
  return sql;
}

absl::StatusOr<std::string> LiteralFor(const Target& target, size_t column, const SqlCell& cell) {
  if (!cell) return "NULL";
  return InColumn(target.columns[column], target.dialect->Literal(target.columns[column], *cell));
}

std::string NamesIn(const Target& target, std::span<const std::string> names) {
  return absl::StrJoin(names, ", ", [&](std::string* out, const std::string& name) {
    *out += target.dialect->Name(name);
  });
}

// SQLite nests a chain of ANDs no more than a thousand deep.
std::string Conjunction(std::span<const std::string> parts) {
  constexpr size_t kMostInAChain = 100;
  if (parts.size() <= kMostInAChain) return parts.empty() ? "1 = 1" : absl::StrJoin(parts, " AND ");
  return absl::StrCat("(", Conjunction(parts.first(parts.size() / 2)), ") AND (",
                      Conjunction(parts.subspan(parts.size() / 2)), ")");
}

// The key comes first.
absl::StatusOr<std::string> ConditionFor(const Target& target, const SqlRow& row, bool key_alone,
                                         bool with_generated) {
  const std::vector<size_t>* const key = target.KeyOf(row);
  std::vector<size_t> columns = key != nullptr ? *key : std::vector<size_t>();
  for (size_t i = 0; i < row.size() && !(key_alone && key != nullptr); ++i) {
    if ((with_generated || !target.columns[i].layout.generated) &&
        (key == nullptr || std::ranges::count(*key, i) == 0))
      columns.push_back(i);
  }
  std::vector<std::string> parts;
  for (const size_t i : columns) {
    const ComparedColumn& column = target.columns[i];
    const Matching matching = key == nullptr               ? Matching::kForm
                              : parts.size() < key->size() ? Matching::kKey
                                                           : Matching::kValue;
    CURVESUM_ASSIGN_OR_RETURN(
        parts.emplace_back(),
        row[i] ? InColumn(column, target.dialect->Match(column, *row[i], matching))
               : target.dialect->MatchNull(column));
  }
  return Conjunction(parts);
}

absl::StatusOr<std::string> Assignments(const Target& target, const RowChange& change) {
  std::vector<std::string> set;
  std::vector<std::string> parts;
  for (size_t i = 0; i < change.after.size(); ++i) {
    if (change.after[i] == change.before[i] || target.columns[i].layout.generated) continue;
    CURVESUM_ASSIGN_OR_RETURN(const std::string literal, LiteralFor(target, i, change.after[i]));
    parts.push_back(absl::StrCat(
        target.dialect->Name(set.emplace_back(target.columns[i].layout.name)), " = ", literal));
  }
  // MySQL would set these to the time of the repair.
  for (const input::TableLayout::Column& column : target.layout.columns) {
    const std::string name = column.renews ? target.dialect->Name(column.name) : "";
    if (column.renews && std::ranges::count(set, column.name) == 0)
      parts.push_back(absl::StrCat(name, " = ", name));
  }
  return absl::StrJoin(parts, ", ");
}

bool ChangesOnlyTheCaseOfKeys(const Target& target, const RowChange& change) {
  bool any = false;
  for (const Constraint& constraint : target.constraints) {
    for (const size_t column : constraint.kind != Constraint::Kind::kUnique
                                   ? constraint.columns
                                   : std::vector<size_t>()) {
      if (!target.Keeps(column, change.before, change.after)) return false;
      any |= change.before[column] != change.after[column];
    }
  }
  return any &&
         std::ranges::all_of(
             target.layout.foreign_keys, [&](const input::TableLayout::ForeignKey& key) {
               return target
                   .Find(key.parent == target.layout.name ? key.parent_columns : key.child_columns)
                   .has_value();
             });
}

}  // namespace

absl::Status StatementWriter::Step(std::string_view what, const Target& target,
                                   const std::function<std::string(uint64_t step)>& text) {
  ++steps_;
  return output_(absl::StrCat("\n-- Step ", steps_, ", in ", Printable(target.layout.name.table),
                              ": ", what, ".\n", text(steps_)));
}

absl::Status StatementWriter::Insert(const Target& target, const RowChange& change) {
  std::vector<size_t> order(change.after.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return target.columns[i].source.position; });
  std::vector<std::string> names;
  std::vector<std::string> values;
  bool overrides = false;
  for (const size_t i : order) {
    const input::TableLayout::Column& column = target.columns[i].layout;
    if (column.generated) continue;
    overrides |= column.fixed;
    names.push_back(column.name);
    CURVESUM_ASSIGN_OR_RETURN(values.emplace_back(), LiteralFor(target, i, change.after[i]));
  }
  const std::string into =
      absl::StrCat(target.NameOf(target.layout.name), " (", NamesIn(target, names), ")");
  for (uint64_t copy = 0; copy < change.rows; ++copy) {
    CURVESUM_RETURN_IF_ERROR(Step("insert a row", target, [&](uint64_t step) {
      return form_.Insert(step, into, absl::StrJoin(values, ", "), overrides);
    }));
  }
  return absl::OkStatus();
}

// By now the script has moved or deleted each child that it knows of. Any other must stop it, and
// not be changed with its parent.
absl::Status StatementWriter::GuardChildren(const Target& target, const RowChange& change,
                                            const std::string& from) {
  for (const input::TableLayout::ForeignKey& key : target.layout.foreign_keys) {
    if (!key.may_cascade || key.parent != target.layout.name) continue;
    const auto is_changed = [&](const std::string& name) {
      const std::optional<std::vector<size_t>> column = target.Find({&name, 1});
      return column && change.before[column->front()] != change.after[column->front()];
    };
    // Only PostgreSQL cannot be kept from passing on another letter case.
    if (change.kind == Kind::kUpdate &&
        (key.ignores_updates || std::ranges::none_of(key.parent_columns, is_changed) ||
         (target.engine != table::Engine::kPostgresql && ChangesOnlyTheCaseOfKeys(target, change))))
      continue;
    const std::string children = NamesIn(target, key.child_columns);
    const std::string parents = NamesIn(target, key.parent_columns);
    // A row may be its own parent.
    const std::string others = key.child == key.parent ? absl::StrCat(" AND ((", children, ") = (",
                                                                      parents, ")) IS NOT TRUE")
                                                       : "";
    constexpr std::string_view kWhy = "other rows still refer to the row";
    CURVESUM_RETURN_IF_ERROR(
        Step("check that no row refers to the next one", target, [&](uint64_t step) {
          return form_.Check(step,
                             absl::StrCat(target.NameOf(key.child), " WHERE (", children,
                                          ") IN (SELECT ", parents, " FROM ", from, ")", others),
                             0, kWhy);
        }));
  }
  return absl::OkStatus();
}

absl::Status StatementWriter::Write(const Target& target, const RowChange& change, bool is_ours) {
  if (change.kind == Kind::kInsert) return Insert(target, change);
  if (change.kind == Kind::kUpdate && change.before == change.after) return absl::OkStatus();
  const std::string table =
      absl::StrCat(target.layout.only ? "ONLY " : "", target.NameOf(target.layout.name));
  CURVESUM_ASSIGN_OR_RETURN(
      const std::string condition,
      ConditionFor(target, change.before, is_ours, change.kind == Kind::kVerify));
  const std::string from = absl::StrCat(table, " WHERE ", condition);
  if (change.kind == Kind::kCheck || change.kind == Kind::kVerify) {
    const bool first = change.kind == Kind::kCheck;
    return Step(
        first ? "count the copies of a row" : "check what the server made of a row", target,
        [&](uint64_t step) {
          return form_.Check(
              step, from, change.rows,
              first ? kRowChanged : "the server did not give the row the values of the source");
        });
  }

  CURVESUM_RETURN_IF_ERROR(GuardChildren(target, change, from));
  const bool is_update = change.kind == Kind::kUpdate;
  GuardedChange guarded = {"FROM " + table, is_update,   table,
                           condition,       change.rows, change.of_more};
  if (is_update) {
    CURVESUM_ASSIGN_OR_RETURN(const std::string assignments, Assignments(target, change));
    guarded.head = absl::StrCat(table, " SET ", assignments);
    guarded.keeps_its_keys = ChangesOnlyTheCaseOfKeys(target, change);
  }
  return Step(absl::StrCat(is_update ? "update " : "delete ",
                           change.rows == 1 ? "a row" : absl::StrCat(change.rows, " equal rows")),
              target, [&](uint64_t step) { return form_.Change(step, guarded, target.layout); });
}

}  // namespace curvesum::verify
