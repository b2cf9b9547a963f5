#include "curvesum/verify/job/table_arguments.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {
namespace {

std::vector<NamedColumn> NamedBy(const DiffFlags& layer, size_t side) {
  std::vector<NamedColumn> named = ColumnsNamedBy(layer.OfSide(side));
  std::ranges::copy(ColumnsNamedBy(layer), std::back_inserter(named));
  return named;
}

}  // namespace

absl::Status TableArguments::Bind(DiffArguments arguments, Lists& lists,
                                  std::span<const TablePair> tables) {
  arguments_ = std::move(arguments);
  CURVESUM_RETURN_IF_ERROR(PlaceSections(lists, tables));
  AssumeColumnsOfFiles(lists, tables);
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(lists, tables));
  // These can be long, and would be copied for each table.
  for (DiffFlags* layer : {&arguments_.config, &arguments_.given}) {
    layer->words.erase(DiffFlagNamed("rename_table"));
    for (input::Flags* flags : {&layer->shared, &layer->own.front(), &layer->own.back()})
      flags->EraseIf(&input::Flag::chooses_tables);
  }
  return absl::OkStatus();
}

input::Flags TableArguments::FlagsOf(size_t side, const TablePair& table,
                                     const Lists& lists) const {
  const TableScope scope = ScopeOf(side, table, lists);
  input::Flags flags;
  for (const DiffFlags* layer : LayersOf(table))
    flags.Override(FlagsOfTable(layer->OfSide(side), scope));
  if (!scope.own->is_file) return flags;
  flags.Set("allow_empty");
  // An export may lack the very columns that are left out of its table.
  if (scope.other != nullptr && !scope.other->is_file)
    flags.Set("may_be_absent", flags["exclude_columns"]);
  return flags;
}

DiffOptions TableArguments::OptionsOf(const TablePair& table, const Lists& lists) const {
  const TableScope scope = ScopeOf(0, table, lists);
  DiffOptions options = arguments_.defaults;
  for (const DiffFlags* layer : LayersOf(table))
    KeyFlagsOfTable({layer->words}, scope).ApplyTo(options);
  return options;
}

// A section goes by either side's name for its table. An exact name wins, and then the left's.
absl::Status TableArguments::PlaceSections(const Lists& lists, std::span<const TablePair> tables) {
  if (arguments_.sections.empty()) return absl::OkStatus();
  std::vector<std::string> sections;
  for (const auto& [name, flags] : arguments_.sections) sections.push_back(name);
  std::vector<const TablePair*> found(sections.size());
  std::vector<bool> exact(sections.size());
  for (const size_t side : {0, 1}) {
    std::vector<const TablePair*> pairs;
    std::vector<std::string> names;
    for (const TablePair& table : tables) {
      if (!table.indexes[side]) continue;
      pairs.push_back(&table);
      names.push_back(lists[side].tables[*table.indexes[side]].name);
    }
    const NamePairs places = PairNames(sections, names);
    if (!places.ambiguous.empty())
      return absl::InvalidArgumentError(absl::StrCat(arguments_.config.place, ": the sections for ",
                                                     Quoted(places.ambiguous[0][0]),
                                                     " and its like do not each find one table"));
    for (size_t i = 0; i < sections.size(); ++i) {
      const std::optional<size_t> place = places.partners[i];
      if (!place || exact[i]) continue;
      exact[i] = names[*place] == sections[i];
      if (exact[i] || found[i] == nullptr) found[i] = pairs[*place];
    }
  }
  const input::Flags choice = arguments_.FlagsOf(0);
  for (size_t i = 0; i < sections.size(); ++i) {
    const std::string& place = arguments_.sections[sections[i]].place;
    if (found[i] == nullptr && WouldChoose(choice, sections[i]))
      return absl::NotFoundError(place + " is about no table");
    if (found[i] != nullptr && !sections_.emplace(found[i]->name, sections[i]).second)
      return absl::InvalidArgumentError(place + " is the second for its table");
  }
  return absl::OkStatus();
}

void TableArguments::AssumeColumnsOfFiles(Lists& lists, std::span<const TablePair> tables) const {
  for (const size_t side : {0, 1}) {
    std::vector<input::TableOutline>& files = lists[side].tables;
    if (files.empty() || !files.front().is_file) continue;
    for (const DiffFlags* layer : {&arguments_.config, &arguments_.given})
      AssumeNamedColumns(files, NamedBy(*layer, side), lists[1 - side].tables);
    for (const TablePair& table : tables) {
      if (const DiffFlags* section = SectionOf(table); section != nullptr && table.indexes[side])
        AssumeNamedColumns({&files[*table.indexes[side]], 1}, NamedBy(*section, side), {});
    }
  }
}

absl::Status TableArguments::RequireKnownNames(const Lists& lists,
                                               std::span<const TablePair> tables) const {
  std::vector<TableScope> all;
  for (const TablePair& table : tables) {
    const size_t first = all.size();
    for (const size_t side : {0, 1}) {
      if (table.indexes[side]) all.push_back(ScopeOf(side, table, lists));
    }
    const DiffFlags* const section = SectionOf(table);
    for (size_t side = 0; side < 2 && section != nullptr; ++side) {
      CURVESUM_RETURN_IF_ERROR(
          At(section->place,
             RequireKnownColumns(std::span(all).subspan(first), NamedBy(*section, side), {})));
    }
  }
  for (const size_t side : {0, 1}) {
    const input::Flags choice = arguments_.FlagsOf(side);
    CURVESUM_RETURN_IF_ERROR(RequireKnownTables(all, choice));
    CURVESUM_RETURN_IF_ERROR(RequireKnownColumns(all, NamedBy(arguments_.given, side), choice));
    // A config file is for all the tables, and the command line may choose a few.
    if (IsNarrowed(arguments_.given.OfSide(side))) continue;
    CURVESUM_RETURN_IF_ERROR(
        At(arguments_.config.place,
           RequireKnownColumns(all, NamedBy(arguments_.config, side), choice)));
  }
  return absl::OkStatus();
}

const DiffFlags* TableArguments::SectionOf(const TablePair& table) const {
  const auto found = sections_.find(table.name);
  return found != sections_.end() ? &arguments_.sections.at(found->second) : nullptr;
}

std::vector<const DiffFlags*> TableArguments::LayersOf(const TablePair& table) const {
  std::vector<const DiffFlags*> layers = {&arguments_.config, SectionOf(table), &arguments_.given};
  std::erase(layers, nullptr);
  return layers;
}

TableScope TableArguments::ScopeOf(size_t side, const TablePair& table, const Lists& lists) const {
  TableScope scope = {&lists[side].tables[*table.indexes[side]]};
  if (table.indexes[1 - side]) scope.other = &lists[1 - side].tables[*table.indexes[1 - side]];
  for (const DiffFlags* layer : LayersOf(table)) {
    scope.AddRenames(layer->shared["rename"]);
    scope.AddRenames(layer->own[side]["rename"]);
  }
  return scope;
}

}  // namespace curvesum::verify
