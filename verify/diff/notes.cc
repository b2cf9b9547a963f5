#include "curvesum/verify/diff/notes.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/diff/type_limits.h"
#include "curvesum/verify/sides/columns.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {
namespace {

using input::SourceColumn;
using input::TableRules;

// One column, as the left and the right have it.
using ColumnPair = std::array<const SourceColumn*, 2>;

std::vector<ColumnPair> SharedColumns(const std::array<input::Schema, 2>& schemas) {
  std::vector<ColumnPair> pairs;
  for (const SourceColumn& column : schemas[0].columns) {
    if (const SourceColumn* other = FindColumn(schemas[1], column.name))
      pairs.push_back({&column, other});
  }
  std::ranges::sort(pairs, {}, [](const ColumnPair& pair) { return pair[0]->position; });
  return pairs;
}

const TableRules::LateCounter* LateCounterOf(const input::Schema& schema,
                                             const SourceColumn& column) {
  if (!schema.rules) return nullptr;
  const auto& late = schema.rules->late_counters;
  const auto found = std::ranges::find(late, column.own_name, &TableRules::LateCounter::column);
  return found != late.end() ? &*found : nullptr;
}

void NoteCounters(const std::array<input::Schema, 2>& schemas, const ColumnPair& pair,
                  std::vector<Note>& notes) {
  const std::array late = {LateCounterOf(schemas[0], *pair[0]),
                           LateCounterOf(schemas[1], *pair[1])};
  if ((late[0] == nullptr) == (late[1] == nullptr)) return;
  const size_t side = late[0] != nullptr ? 0 : 1;
  notes.push_back({Note::Kind::kSequence, side, pair[0]->name,
                   absl::StrCat("on the ", kSideNames[side], ", ", late[side]->name, " gives ",
                                late[side]->next, " next, but ", Quoted(late[side]->column),
                                " has reached ", late[side]->reached)});
}

void NoteColumn(const TableRules& left, const TableRules& right, const ColumnPair& pair,
                std::vector<Note>& notes) {
  const auto& [from, to] = pair;
  if (std::ranges::count(left.not_null, from->own_name) >
      std::ranges::count(right.not_null, to->own_name)) {
    notes.push_back({Note::Kind::kNotNull, 1, from->name,
                     Quoted(to->own_name) + " is NOT NULL on the left, but not on the right"});
  }
  if (IsNarrowing(left.engine, from->native_type, right.engine, to->native_type)) {
    notes.push_back({Note::Kind::kNarrowerType, 1, from->name,
                     absl::StrCat(Quoted(to->own_name), " is ",
                                  left.engine == table::Engine::kSqlite ? "SQLite's " : "",
                                  from->native_type, " on the left, but only ",
                                  from->native_type == to->native_type ? "MySQL's " : "",
                                  to->native_type, " on the right")});
  }
}

void NoteKey(const TableRules& left, const TableRules& right, std::span<const ColumnPair> pairs,
             std::vector<Note>& notes) {
  // Of the columns that are not compared, only the number is known to correspond.
  const auto is_kept = [&](const ColumnPair& pair) {
    return std::ranges::count(left.key, pair[0]->own_name) ==
           std::ranges::count(right.key, pair[1]->own_name);
  };
  if (left.key.empty() ||
      (left.key.size() == right.key.size() && std::ranges::all_of(pairs, is_kept)))
    return;
  notes.push_back(
      {Note::Kind::kPrimaryKey, 1, "",
       absl::StrCat(
           "the primary key is (", absl::StrJoin(left.key, ", "), ") on the left, but ",
           right.key.empty() ? "there is none" : "(" + absl::StrJoin(right.key, ", ") + ")",
           " on the right")});
}

absl::Status RequireAllRules(const std::optional<TableRules>& rules) {
  if (!rules) {
    return absl::InvalidArgumentError(
        "--schema needs a table of PostgreSQL, MySQL, MariaDB or SQLite on each side");
  }
  if (rules->unreadable_counters.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(
      "--schema needs SELECT on ", Quoted(rules->unreadable_counters.front()), " and its column"));
}

}  // namespace

absl::Status AddNotes(const std::array<input::Schema, 2>& schemas, bool strict,
                      DiffResult& result) {
  for (const size_t side : {0, 1}) {
    const std::optional<TableRules>& rules = schemas[side].rules;
    if (strict) CURVESUM_RETURN_IF_ERROR(At(result.sides[side].name, RequireAllRules(rules)));
    if (!rules) continue;
    for (const std::string& name : rules->unreadable_counters)
      result.not_compared.push_back({"unreadable sequence", name});
  }
  const auto& [left, right] = schemas;
  if (!left.rules && !right.rules) return absl::OkStatus();
  const std::vector<ColumnPair> pairs = SharedColumns(schemas);
  const bool both = left.rules && right.rules;
  if (both) NoteKey(*left.rules, *right.rules, pairs, result.notes);
  for (const ColumnPair& pair : pairs) {
    NoteCounters(schemas, pair, result.notes);
    if (both) NoteColumn(*left.rules, *right.rules, pair, result.notes);
  }
  result.notes_differ = strict && !result.notes.empty();
  return absl::OkStatus();
}

}  // namespace curvesum::verify
