#include "curvesum/verify/repair/target.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

using input::TableLayout;

// The clients drop a CR, and others would steer the terminal of whoever reads the script.
absl::Status RequireWritable(const std::string& name) {
  const std::string plain = absl::StrReplaceAll(name, {{"\n", ""}, {"\t", ""}});
  if (Printable(plain) == plain) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the name ", Quoted(name), " has a control character, which a client would not pass on"));
}

absl::Status RequireWritableNames(const TableLayout& layout) {
  absl::Status status;
  std::vector<TableLayout::Name> tables = {layout.name};
  for (const TableLayout::Column& column : layout.columns)
    status.Update(RequireWritable(column.name));
  for (const TableLayout::ForeignKey& key : layout.foreign_keys) {
    if (!key.may_cascade || key.parent != layout.name) continue;
    tables.push_back(key.child);
    for (const std::string& name : key.child_columns) status.Update(RequireWritable(name));
  }
  for (const auto& [schema, table] : tables)
    status.Update(RequireWritable(absl::StrCat(schema, ".", table)));
  return status;
}

}  // namespace

absl::StatusOr<Target> Target::Of(SqlTable table, const std::optional<input::TableRules>& rules,
                                  const std::optional<std::string>& where, std::string shown) {
  if (!rules || !rules->layout)
    return absl::InvalidArgumentError("the right side is a view; repair its tables");
  Target target = {std::move(table), std::move(shown)};
  const TableLayout& layout = target.layout;
  if (!layout.refusal.empty()) return absl::InvalidArgumentError(layout.refusal);
  CURVESUM_RETURN_IF_ERROR(RequireWritableNames(layout));
  for (const ComparedColumn& column : target.columns) {
    if (column.is_expression ||
        std::ranges::count(layout.columns, column.layout.name, &TableLayout::Column::name) == 0) {
      return absl::InvalidArgumentError(
          absl::StrCat("the right side's ", Quoted(column.layout.name),
                       " is read through an expression, which a script cannot set; give --expr to "
                       "the left side"));
    }
    target.nullable.push_back(std::ranges::count(rules->not_null, column.layout.name) == 0);
  }
  for (const TableLayout::Column& column : layout.columns) {
    if (target.Find({&column.name, 1})) continue;
    if (where && absl::StrContainsIgnoreCase(*where, column.name)) {
      target.refusal_without_key = absl::InvalidArgumentError(
          absl::StrCat("no key is compared, so only ", Quoted(column.name),
                       " tells its rows from those that --where leaves out; compare it too"));
    }
    if (!column.required || column.generated) continue;
    target.refusal_of_inserts.Update(absl::InvalidArgumentError(
        absl::StrCat("a row has to be inserted, but the right side's column ", Quoted(column.name),
                     " is not compared, and has no default")));
  }

  const auto add = [&](Constraint::Kind kind, const std::vector<std::string>& names,
                       const TableLayout::Name& owner, const std::vector<std::string>& owned,
                       bool deferrable) {
    if (std::optional<std::vector<size_t>> columns = target.Find(names)) {
      target.constraints.push_back(
          {kind, *std::move(columns),
           absl::StrCat(target.NameOf(owner), "\n", absl::StrJoin(owned, "\n")), deferrable});
    }
  };
  for (const TableLayout::Unique& unique : layout.uniques)
    add(Constraint::Kind::kUnique, unique.columns, layout.name, unique.columns, unique.deferrable);
  for (const TableLayout::ForeignKey& key : layout.foreign_keys) {
    if (key.parent == layout.name)
      add(Constraint::Kind::kParent, key.parent_columns, key.parent, key.parent_columns,
          key.deferrable);
    // A cascade is never deferred, so the children have to leave first.
    if (key.child == layout.name || key.parent != layout.name)  // Or else it is of a partition.
      add(Constraint::Kind::kChild, key.child_columns, key.parent, key.parent_columns,
          key.deferrable && !key.may_cascade);
  }
  return target;
}

std::string Target::NameOf(const TableLayout::Name& table) const {
  // MySQL's schema is the database, which is for the client to choose.
  if (engine == table::Engine::kMysql && table.schema == layout.name.schema)
    return dialect->Name(table.table);
  return absl::StrCat(dialect->Name(table.schema), ".", dialect->Name(table.table));
}

std::optional<std::string> Target::Folded(size_t column, const SqlCell& cell) const {
  if (!cell) return std::nullopt;
  return columns[column].layout.ignores_case ? absl::AsciiStrToLower(cell->spelling)
                                             : cell->spelling;
}

const std::vector<size_t>* Target::KeyOf(const SqlRow& row) const {
  for (const Constraint& constraint : constraints) {
    const auto is_set = [&](size_t column) {
      return row[column] && !columns[column].layout.generated;
    };
    if (constraint.kind == Constraint::Kind::kUnique &&
        std::ranges::all_of(constraint.columns, is_set))
      return &constraint.columns;
  }
  return nullptr;
}

}  // namespace curvesum::verify
