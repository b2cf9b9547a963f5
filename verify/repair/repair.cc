#include "curvesum/verify/repair/repair.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/secret_files.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/source.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/repair/row_change.h"
#include "curvesum/verify/repair/script_form.h"
#include "curvesum/verify/repair/statements.h"
#include "curvesum/verify/repair/target.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

std::vector<GivenColumn> GivenColumns(const Repair::Side& side) {
  const std::optional<SqlTable> table = SqlTable::Of(side.schema, side.adjustment, side.options);
  std::vector<GivenColumn> columns;
  for (size_t i = 0; i < side.adjustment.columns.size(); ++i) {
    const auto& [kept, carried_type] = side.adjustment.columns[i];
    if (kept)
      columns.push_back(
          {side.schema.columns[i], carried_type, table ? table->engine : table::Engine::kNone});
  }
  return columns;
}

bool HaveOneSpelling(const SqlCell& a, const SqlCell& b) {
  return a && b ? a->spelling == b->spelling : !a && !b;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Repair>> Repair::Create(std::string path, MemoryLimits memory) {
  CURVESUM_RETURN_IF_ERROR(At("--sql " + Quoted(path), NewPrivateFile::RequirePossible(path)));
  return std::unique_ptr<Repair>(new Repair(std::move(path), memory));
}

std::vector<std::string> Repair::KeyOf(const Side& right) {
  const std::optional<SqlTable> table = SqlTable::Of(right.schema, right.adjustment, right.options);
  if (!table || !right.schema.rules) return {};
  std::vector<std::vector<std::string>> keys = {right.schema.rules->key};
  for (const input::TableLayout::Unique& unique : table->layout.uniques)
    keys.push_back(unique.columns);
  for (const std::vector<std::string>& key : keys) {
    const std::optional<std::vector<size_t>> columns = table->Find(key);
    if (key.empty() || !columns) continue;
    std::vector<std::string> names;
    for (const size_t column : *columns) names.push_back(table->columns[column].source.name);
    return names;
  }
  return {};
}

void Repair::Refuse(const std::string& name, const absl::Status& why) {
  refusal_.Update(At(name, why));
}

void Repair::BeginTable(const std::string& name, const Side& left, const Side& right) {
  name_ = name;
  target_.reset();
  given_ = GivenColumns(left);
  any_table_ = SqlTable::Of(right.schema, right.adjustment, right.options);
  if (!any_table_)
    return Refuse(
        name, absl::InvalidArgumentError("a script is for PostgreSQL, MySQL, MariaDB or SQLite"));
  next_target_ = Target::Of(*any_table_, right.schema.rules, name);
  for (size_t i = 0; i < left.adjustment.columns.size(); ++i) {
    if (left.adjustment.columns[i].kept) continue;
    Refuse(name, absl::InvalidArgumentError(absl::StrCat(
                     "the right side has no column ", Quoted(left.schema.columns[i].name),
                     "; add it, or leave it out with --exclude-columns")));
  }
}

void Repair::Add(Change change) {
  for (const DifferingRow*& row : change) {
    if (row != nullptr && row->undecided) row = nullptr;
  }
  if (refusal_.ok() && change != Change()) Refuse(name_, Take(change));
}

// With `right`, only the columns that differ from it get new values.
absl::StatusOr<SqlRow> Repair::NewRow(const DifferingRow& left, const DifferingRow* right,
                                      const SqlRow& before) const {
  const Target& target = plan_.target(*target_);
  const record::Cells wanted = record::CellsOf(*left.element);
  const record::Cells had = right != nullptr ? record::CellsOf(*right->element) : record::Cells();
  const SqlRow given = ExactRow(left.exact, given_.front().engine);
  SqlRow row = right != nullptr ? before : SqlRow(wanted.size());
  absl::Status only_generated;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (right != nullptr && wanted[i] == had[i]) continue;
    const ComparedColumn& column = target.columns[i];
    const auto refusal = [&](std::string_view why) {
      return absl::InvalidArgumentError(
          absl::StrCat("column ", Quoted(column.layout.name), ": ", why));
    };
    if (column.layout.generated) {
      only_generated = refusal(
          "it is generated, and differs although no other column does; leave it out with "
          "--exclude-columns");
      continue;
    }
    if (right != nullptr && column.layout.fixed)
      return refusal("it differs, and is GENERATED ALWAYS, so no update can set it");
    absl::StatusOr<SqlCell> value = NewValue(given_[i], given[i], wanted[i], target, column);
    if (!value.ok()) return refusal(value.status().message());
    if (!*value && !target.nullable[i]) return refusal("it cannot hold NULL");
    row[i] = *std::move(value);
  }
  if (right != nullptr && row == before) CURVESUM_RETURN_IF_ERROR(only_generated);
  return row;
}

// Without a key, only the number of a row's copies shows that the table is still as it was.
absl::Status Repair::CountCopies(const SqlRow& row, uint64_t copies) {
  if (plan_.target(*target_).KeyOf(row) != nullptr) return absl::OkStatus();
  return plan_.Add({RowChange::Kind::kCheck, *target_, copies, false, row});
}

absl::Status Repair::Take(const Change& change) {
  using enum RowChange::Kind;
  if (!target_) {
    CURVESUM_RETURN_IF_ERROR(next_target_.status());
    target_ = plan_.AddTarget(*std::move(next_target_));
  }
  const Target& target = plan_.target(*target_);
  const auto& [left, right] = change;
  const uint64_t updates =
      left != nullptr && right != nullptr ? std::min(left->count, right->count) : 0;
  const uint64_t deletes = (right != nullptr ? right->count : 0) - updates;
  const uint64_t inserts = (left != nullptr ? left->count : 0) - updates;
  totals_.updates += updates;
  totals_.deletes += deletes;
  totals_.inserts += inserts;

  if (right != nullptr) {
    const SqlRow before = ExactRow(right->exact, target.engine);
    const uint64_t copies = right->occurrences.alike;
    const bool of_more = copies > std::max(updates, deletes);
    if (copies < right->count)
      return absl::InvalidArgumentError(
          "some of its rows are equal only as they are compared, and nothing says which to change; "
          "compare a key too");
    if (of_more && target.engine == table::Engine::kSqlite && target.layout.rowid.empty())
      return absl::InvalidArgumentError(
          "some of its rows are equal, and it has no rowid; compare its key too");
    CURVESUM_RETURN_IF_ERROR(CountCopies(before, copies));
    if (deletes != 0)
      CURVESUM_RETURN_IF_ERROR(plan_.Add({kDelete, *target_, deletes, of_more, before}));
    if (updates != 0) {
      CURVESUM_ASSIGN_OR_RETURN(SqlRow after, NewRow(*left, right, before));
      CURVESUM_RETURN_IF_ERROR(
          plan_.Add({kUpdate, *target_, updates, of_more, before, std::move(after)}));
    }
  }
  if (inserts == 0) return absl::OkStatus();

  CURVESUM_RETURN_IF_ERROR(target.refusal_of_inserts);
  CURVESUM_ASSIGN_OR_RETURN(SqlRow row, NewRow(*left, nullptr, {}));
  // A lost duplicate is written as the copy has the others, so that their number tells.
  SqlRow twin = ExactRow(left->twin, target.engine);
  for (size_t i = 0; i < twin.size(); ++i) {
    if (target.columns[i].layout.generated) twin[i].reset();
  }
  const bool has_twins = std::ranges::equal(row, twin, HaveOneSpelling);
  if (has_twins) row = std::move(twin);
  CURVESUM_RETURN_IF_ERROR(CountCopies(row, has_twins ? left->twins : 0));
  return plan_.Add({kInsert, *target_, inserts, false, {}, std::move(row)});
}

absl::Status Repair::Write(const std::array<std::string, 2>& sources) {
  CURVESUM_RETURN_IF_ERROR(refusal_);
  NewPrivateFile file(totals_.file);
  const ScriptForm& form = ScriptForm::Of(any_table_->engine);
  const auto output = [&](std::string_view text) {
    return At(Quoted(totals_.file), file.Append(text));
  };
  CURVESUM_RETURN_IF_ERROR(output(
      absl::StrCat("-- Written by curvesum diff.\n-- Source: ", Printable(sources[0]),
                   ".\n-- Copy: ", Printable(sources[1]), ".\n-- Rows to insert: ", totals_.inserts,
                   ", to update: ", totals_.updates, ", to delete: ", totals_.deletes,
                   ".\n-- Run it on the copy. If one of these rows has changed there, it fails and "
                   "changes nothing.\n",
                   form.Begin(any_table_->layout))));
  StatementWriter writer(form, output);
  CURVESUM_RETURN_IF_ERROR(plan_.Write(writer));
  CURVESUM_RETURN_IF_ERROR(output("\n" + form.End(writer.steps())));
  return At(Quoted(totals_.file), file.Commit());
}

absl::StatusOr<ScriptTotals> Repair::Finish(const std::array<std::string, 2>& sources) {
  CURVESUM_RETURN_IF_ERROR(At("no script was written", Write(sources)));
  return totals_;
}

}  // namespace curvesum::verify
