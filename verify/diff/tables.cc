#include "curvesum/verify/diff/tables.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/job/table_flags.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {
namespace {

using TableLists = std::array<input::TableList, 2>;

bool HasMany(const DiffSide& side) {
  return HasManyTables(side.side->traits().info.kind, side.flags.recipe.input);
}

bool MayBeSplit(const DiffSide& side) {
  const input::InputOptions& options = side.flags.recipe.input;
  return side.side->traits().info.kind == input::DatasetInfo::Kind::kFolder &&
         options.format != input::Format::kTree && !options.database.one_table;
}

absl::StatusOr<TableLists> ListsOf(const std::array<DiffSide, 2>& sides,
                                   const DiffOptions& options) {
  for (const size_t side : {0, 1}) {
    if (HasMany(sides[side]) || MayBeSplit(sides[side])) continue;
    if (const auto stored = sides[side].side->traits().sketch; stored && !stored->is_table)
      return At(
          input::InputName(sides[side].name),
          absl::InvalidArgumentError("it is a sketch of lines, and the other side has tables; for "
                                     "the lines of a database's file, pass --format lines"));
    return At(input::InputName(sides[1 - side].name),
              absl::InvalidArgumentError(
                  "it stands for all its tables, but the other side is one; "
                  "add #TABLE to its URL, pass a query, or sketch a folder with --one-table"));
  }
  TableLists lists;
  std::vector<input::TableOutline> all;
  for (const size_t side : {0, 1}) {
    absl::StatusOr<input::TableList> list = sides[side].side->Tables();
    if (!list.ok()) return At(input::InputName(sides[side].name), list.status());
    lists[side] = *std::move(list);
    if (MayBeSplit(sides[side]))
      AssumeNamedColumns(lists[side].tables, sides[side].flags.recipe.input.table.choice,
                         options.key);
    all.insert(all.end(), lists[side].tables.begin(), lists[side].tables.end());
  }
  for (const size_t side : {0, 1})
    CURVESUM_RETURN_IF_ERROR(At(input::InputName(sides[side].name),
                                RequireComplete(lists[side], lists[1 - side].narrow)));
  // The key has the names that the columns have after either side's renames.
  input::InputOptions renames = {
      .table = {.choice = {.rename = sides[0].flags.recipe.input.table.choice.rename}}};
  std::ranges::copy(sides[1].flags.recipe.input.table.choice.rename,
                    std::back_inserter(renames.table.choice.rename));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(all, renames, options.key));
  for (const DiffSide& side : sides)
    CURVESUM_RETURN_IF_ERROR(RequireKnownNames(all, side.flags.recipe.input));
  if (all.empty())
    return absl::InvalidArgumentError("neither side has a table that this user can see");
  return lists;
}

absl::StatusOr<DiffSide> SideOfTable(const DiffSide& database, const input::TableOutline& table) {
  DiffSide side = {input::WithoutSecrets(database.name) + table.suffix, nullptr,
                   FlagsOfTable(database.flags, table)};
  absl::StatusOr<std::unique_ptr<Side>> opened = database.side->Table(table.name);
  if (!opened.ok()) return At(side.name, opened.status());
  side.side = *std::move(opened);
  return side;
}

absl::StatusOr<DiffResult> ReportOneSided(const std::array<DiffSide, 2>& sides, TableInSet table,
                                          DiffListener& listener) {
  std::vector<input::NotCompared> not_compared = std::move(table.not_compared);
  const DiffResult result = {
      .sides = {{{input::WithoutSecrets(sides[0].name)}, {input::WithoutSecrets(sides[1].name)}}},
      .table = std::move(table),
      .rows = DiffResult::Rows::kNotCompared,
      .not_compared = std::move(not_compared)};
  CURVESUM_RETURN_IF_ERROR(listener.Begin(result));
  CURVESUM_RETURN_IF_ERROR(listener.End());
  return result;
}

}  // namespace

bool HaveManyTables(const std::array<DiffSide, 2>& sides) {
  const auto is_separate = [](const DiffSide& side) {
    return HoldsSeparateTables(side.side->traits().info, side.flags);
  };
  return std::ranges::any_of(sides, HasMany) ||
         (std::ranges::all_of(sides, MayBeSplit) && std::ranges::any_of(sides, is_separate));
}

absl::StatusOr<std::vector<DiffResult>> DiffTables(const std::array<DiffSide, 2>& sides,
                                                   const DiffOptions& options, Control& control,
                                                   DiffListener& listener) {
  CURVESUM_ASSIGN_OR_RETURN(const TableLists lists, ListsOf(sides, options));
  TablePairs tables = PairTables(lists);
  size_t longest_name = 0;
  for (const TablePair& pair : tables.pairs)
    longest_name = std::max(longest_name, pair.name.size());

  const bool of_folders = std::ranges::all_of(sides, MayBeSplit);
  std::vector<DiffResult> results;
  for (const auto& [name, indexes] : tables.pairs) {
    if (!results.empty())
      std::ranges::copy(results.back().not_compared, std::back_inserter(tables.not_compared));
    TableInSet table = {.name = name,
                        .index = results.size(),
                        .count = tables.pairs.size(),
                        .longest_name = longest_name,
                        .of_folders = of_folders};
    if (table.is_last()) table.not_compared = tables.not_compared;
    if (!indexes[0] || !indexes[1]) {
      table.only_side = indexes[0] ? 0 : 1;
      CURVESUM_ASSIGN_OR_RETURN(results.emplace_back(),
                                ReportOneSided(sides, std::move(table), listener));
      continue;
    }
    std::array<DiffSide, 2> own_sides;
    for (const size_t side : {0, 1}) {
      CURVESUM_ASSIGN_OR_RETURN(own_sides[side],
                                SideOfTable(sides[side], lists[side].tables[*indexes[side]]));
    }
    DiffOptions own_options = options;
    own_options.key = NamesFor(lists[0].tables[*indexes[0]], options.key,
                               own_sides[0].flags.recipe.input.table.choice);
    CURVESUM_ASSIGN_OR_RETURN(results.emplace_back(),
                              Diff(own_sides, own_options, control, listener, std::move(table)));
  }
  return results;
}

}  // namespace curvesum::verify
