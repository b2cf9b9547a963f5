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
#include "curvesum/input/bytes/names.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/readings.h"
#include "curvesum/verify/table_flags.h"
#include "curvesum/verify/table_pairs.h"

namespace curvesum::verify {
namespace {

using Outlines = std::array<std::vector<input::TableOutline>, 2>;

bool HasMany(const DiffSide& side) {
  return HasManyTables(side.side->traits().survey.kind, side.flags.recipe.input);
}

absl::StatusOr<Outlines> OutlinesOf(const std::array<DiffSide, 2>& sides,
                                    const DiffOptions& options) {
  for (const size_t side : {0, 1}) {
    if (HasMany(sides[side])) continue;
    return At(input::InputName(sides[1 - side].name),
              absl::InvalidArgumentError("it stands for all its tables, but the other side is one; "
                                         "add #TABLE to its URL, or pass a query"));
  }
  Outlines outlines;
  std::vector<input::TableOutline> all;
  for (const size_t side : {0, 1}) {
    absl::StatusOr<std::vector<input::TableOutline>> tables =
        sides[side].side->Tables(sides[side].flags.recipe.input.database);
    if (!tables.ok()) return At(input::InputName(sides[side].name), tables.status());
    all.insert(all.end(), tables->begin(), tables->end());
    outlines[side] = *std::move(tables);
  }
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
  return outlines;
}

absl::StatusOr<DiffSide> SideOfTable(const DiffSide& database, const input::TableOutline& table) {
  DiffSide side = {input::WithoutSecrets(database.name) + input::FragmentFor(table.name), nullptr,
                   database.flags};
  table::ColumnChoice& choice = side.flags.recipe.input.table.choice;
  choice = ChoiceFor(table, choice);
  if (choice.columns.empty()) side.flags.names.erase("columns");
  absl::StatusOr<std::unique_ptr<Side>> opened = database.side->Table(table.name);
  if (!opened.ok()) return At(side.name, opened.status());
  side.side = *std::move(opened);
  return side;
}

absl::StatusOr<DiffResult> ReportOneSided(const std::array<DiffSide, 2>& sides, TableInSet table,
                                          DiffListener& listener) {
  const DiffResult result = {
      .sides = {{{input::WithoutSecrets(sides[0].name)}, {input::WithoutSecrets(sides[1].name)}}},
      .table = std::move(table),
      .rows = DiffResult::Rows::kNotCompared};
  CURVESUM_RETURN_IF_ERROR(listener.Begin(result));
  CURVESUM_RETURN_IF_ERROR(listener.End());
  return result;
}

}  // namespace

bool HaveManyTables(const std::array<DiffSide, 2>& sides) {
  return std::ranges::any_of(sides, HasMany);
}

absl::StatusOr<std::vector<DiffResult>> DiffTables(const std::array<DiffSide, 2>& sides,
                                                   const DiffOptions& options, Control& control,
                                                   DiffListener& listener) {
  CURVESUM_ASSIGN_OR_RETURN(const Outlines outlines, OutlinesOf(sides, options));
  std::array<std::vector<std::string>, 2> names;
  size_t longest_name = 0;
  for (const size_t side : {0, 1}) {
    for (const input::TableOutline& table : outlines[side])
      longest_name = std::max(longest_name, names[side].emplace_back(table.name).size());
  }
  const std::vector<TablePair> pairs = PairTables(names);
  std::vector<DiffResult> results;
  for (const auto& [name, places] : pairs) {
    TableInSet table = {name, results.size(), pairs.size(), longest_name};
    if (!places[0] || !places[1]) {
      table.only_side = places[0] ? 0 : 1;
      CURVESUM_ASSIGN_OR_RETURN(results.emplace_back(),
                                ReportOneSided(sides, std::move(table), listener));
      continue;
    }
    std::array<DiffSide, 2> own_sides;
    for (const size_t side : {0, 1}) {
      CURVESUM_ASSIGN_OR_RETURN(own_sides[side],
                                SideOfTable(sides[side], outlines[side][*places[side]]));
    }
    DiffOptions own_options = options;
    own_options.key = NamesFor(outlines[0][*places[0]], options.key,
                               own_sides[0].flags.recipe.input.table.choice);
    CURVESUM_ASSIGN_OR_RETURN(results.emplace_back(),
                              Diff(own_sides, own_options, control, listener, std::move(table)));
  }
  return results;
}

}  // namespace curvesum::verify
