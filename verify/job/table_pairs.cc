#include "curvesum/verify/job/table_pairs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

namespace {

// A table goes by `schema.name` where its name alone would find another table or none.
std::vector<std::string> NamesOpposite(const input::TableList& own, const input::TableList& other) {
  std::map<std::string, const input::TableOutline*> theirs;
  for (const input::TableOutline& table : other.tables) theirs[LooseName(table.name)] = &table;
  std::vector<std::string> names;
  for (const input::TableOutline& table : own.tables) {
    const std::string qualified = absl::StrCat(table.schema, ".", table.name);
    const auto namesake = theirs.find(LooseName(table.name));
    const bool needs_schema = namesake == theirs.end()
                                  ? !table.schema.empty() && theirs.contains(LooseName(qualified))
                                  : table.on_path && namesake->second->on_path &&
                                        table.schema != namesake->second->schema;
    names.push_back(needs_schema ? qualified : table.name);
  }
  return names;
}

// The place of the one table that pairs with `name`.
std::optional<size_t> PlaceOf(const std::string& name, std::span<const std::string> names) {
  const auto exact = std::ranges::find(names, name);
  return exact != names.end() ? exact - names.begin() : PairNames({&name, 1}, names).partners[0];
}

bool IsPaired(std::span<const TablePair> pairs, size_t side, std::optional<size_t> place) {
  return std::ranges::any_of(pairs,
                             [&](const TablePair& pair) { return pair.indexes[side] == place; });
}

absl::StatusOr<std::vector<TablePair>> PairRenamed(
    const TableRenames& renames, bool whole, const std::array<std::vector<std::string>, 2>& all) {
  std::vector<TablePair> pairs;
  for (const auto& [from, to] : renames) {
    std::array indexes = {PlaceOf(from, all[0]), PlaceOf(to, all[1])};
    const std::array reversed = {PlaceOf(to, all[0]), PlaceOf(from, all[1])};
    if ((!indexes[0] || !indexes[1]) && reversed[0] && reversed[1]) indexes = reversed;
    if (!indexes[0] && !indexes[1] && !whole) continue;
    for (const size_t side : {0, 1}) {
      const std::string quoted = Quoted(side == 0 ? from : to);
      if (!indexes[side]) {
        return absl::NotFoundError(absl::StrCat("--rename-table names ", quoted, ", but the ",
                                                kSideNames[side], " has no such table"));
      }
      if (IsPaired(pairs, side, indexes[side]))
        return absl::InvalidArgumentError("--rename-table gives two partners to " + quoted);
    }
    pairs.push_back({all[0][*indexes[0]], indexes});
  }
  return pairs;
}

}  // namespace

absl::StatusOr<TablePairs> PairTables(const std::array<input::TableList, 2>& lists,
                                      const TableRenames& renames, bool whole) {
  const std::array all = {NamesOpposite(lists[0], lists[1]), NamesOpposite(lists[1], lists[0])};
  CURVESUM_ASSIGN_OR_RETURN(std::vector<TablePair> pairs, PairRenamed(renames, whole, all));
  const size_t renamed = pairs.size();
  std::array<std::vector<std::string>, 2> names;  // Of the others.
  std::array<std::vector<size_t>, 2> places;
  for (const size_t side : {0, 1}) {
    for (size_t i = 0; i < all[side].size(); ++i) {
      if (IsPaired(pairs, side, i)) continue;
      names[side].push_back(all[side][i]);
      places[side].push_back(i);
    }
  }
  const NamePairs found = PairNames(names[0], names[1]);
  std::vector<bool> taken(names[1].size());
  for (size_t i = 0; i < names[0].size(); ++i) {
    TablePair& pair = pairs.emplace_back(TablePair{names[0][i], {places[0][i], std::nullopt}});
    if (!found.partners[i]) continue;
    pair.indexes[1] = places[1][*found.partners[i]];
    taken[*found.partners[i]] = true;
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    if (taken[i]) continue;
    // The left's table of this name may have been given to another.
    const bool in_use =
        std::ranges::count(std::span(pairs).first(renamed), names[1][i], &TablePair::name) != 0;
    pairs.push_back({names[1][i] + (in_use ? " (right)" : ""), {std::nullopt, places[1][i]}});
  }
  std::ranges::stable_sort(pairs, {}, [](const TablePair& pair) {
    return std::pair(absl::AsciiStrToLower(pair.name), std::string_view(pair.name));
  });

  TablePairs result;
  for (const std::vector<std::string>& alike : found.ambiguous)
    result.warnings.push_back(AmbiguityOf("tables", alike, "--rename-table"));
  for (TablePair& pair : pairs) {
    const size_t side = pair.indexes[0] ? 0 : 1;
    if (!pair.indexes[1 - side] && lists[1 - side].narrow &&
        lists[side].tables[*pair.indexes[side]].late) {
      result.not_compared.push_back({"table", pair.name, true});
    } else {
      result.pairs.push_back(std::move(pair));
    }
  }
  for (const input::TableList& list : lists)
    std::ranges::copy(list.not_compared, std::back_inserter(result.not_compared));
  return result;
}

void FollowRenames(const TableRenames& renames, input::Flags& flags) {
  for (const input::FlagId flag : std::to_array<input::FlagId>({"tables", "exclude_tables"})) {
    input::Words names = flags[flag];
    if (names.empty()) continue;
    input::Flags only;
    only.Set("tables", names);
    for (const auto& [from, to] : renames) {
      if (WouldChoose(only, from) != WouldChoose(only, to)) names.insert(names.end(), {from, to});
    }
    flags.Set(flag, std::move(names));
  }
}

bool WouldChoose(const input::Flags& flags, const std::string& name) {
  return !input::ChooseAmong({&name, 1}, flags.options()).value_or(std::vector<size_t>()).empty();
}

std::string AmbiguityOf(std::string_view kind, std::span<const std::string> names,
                        std::string_view flag) {
  const auto quote = [](std::string* out, const std::string& name) { *out += Quoted(name); };
  return absl::StrCat("the ", kind, " ", absl::StrJoin(names, ", ", quote),
                      " could pair in more than one way, so some stay unpaired; choose with ",
                      flag);
}

}  // namespace curvesum::verify
