#include "curvesum/input/engines/catalogue.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::input {

namespace {

absl::Status Ambiguous(std::string_view name) {
  return absl::InvalidArgumentError(absl::StrCat("several tables go by the name ", Quoted(name),
                                                 "; write it exactly, as schema.table"));
}

absl::StatusOr<size_t> FindTableName(std::span<const std::string> names, std::string_view name) {
  for (const bool exact : {true, false}) {
    const auto matches = [&](const std::string& each) {
      return exact ? each == name : absl::EqualsIgnoreCase(each, name);
    };
    const auto count = std::ranges::count_if(names, matches);
    if (count == 1) return std::ranges::find_if(names, matches) - names.begin();
    if (count > 1) return Ambiguous(name);
  }
  return absl::NotFoundError(absl::StrCat("there is no table ", Quoted(name)));
}

bool IsAccountedFor(const CatalogueEntry& table) { return table.listed || !table.kind.empty(); }

// The tables that a name may mean, by its loose form.
using Namesakes = std::map<std::string, std::vector<CatalogueEntry>>;

// One or none. It may be named as the other side of a diff spells it.
absl::StatusOr<std::vector<CatalogueEntry>> TableNamed(Namesakes& namesakes,
                                                       const std::string& name) {
  const std::vector<CatalogueEntry>& alike = namesakes[LooseName(name)];
  absl::StatusOr<CatalogueEntry> table = FindTable(alike, name);
  if (absl::IsNotFound(table.status())) {
    std::vector<CatalogueEntry> loose;
    std::ranges::copy_if(alike, std::back_inserter(loose), [&](const CatalogueEntry& each) {
      return each.bare || LooseName(each.qualified()) == LooseName(name);
    });
    if (loose.size() > 1) return Ambiguous(name);
    return loose;
  }
  CURVESUM_RETURN_IF_ERROR(table.status());
  return std::vector{*std::move(table)};
}

std::vector<CatalogueEntry> TablesLike(std::span<const CatalogueEntry> catalogue,
                                       std::string_view pattern) {
  std::vector<CatalogueEntry> found;
  std::ranges::copy_if(catalogue, std::back_inserter(found), [&](const CatalogueEntry& table) {
    return IsAccountedFor(table) && (MatchesPattern(pattern, table.shown()) ||
                                     (absl::StrContains(pattern, '.') && !table.schema.empty() &&
                                      MatchesPattern(pattern, table.qualified())));
  });
  return found;
}

}  // namespace

bool ChoosesByName(const InputOptions& options) {
  return !options.tables.empty() && std::ranges::none_of(options.tables, IsPattern);
}

absl::StatusOr<CatalogueEntry> FindTable(std::span<const CatalogueEntry> catalogue,
                                         std::string_view name) {
  absl::StatusOr<size_t> found;
  for (const auto form : {&CatalogueEntry::shown, &CatalogueEntry::qualified}) {
    std::vector<std::string> names(catalogue.size());
    std::ranges::transform(catalogue, names.begin(), form);
    found = FindTableName(names, name);
    if (absl::IsNotFound(found.status())) continue;
    if (!found.ok()) break;
    const CatalogueEntry& table = catalogue[*found];
    // Which of them the name finds would depend on each side's search path.
    const auto is_rival = [&](const CatalogueEntry& other) {
      return other.on_path && other.name == table.name && other.schema != table.schema;
    };
    if (table.bare && form == &CatalogueEntry::shown && std::ranges::any_of(catalogue, is_rival))
      return Ambiguous(name);
    return table;
  }
  return found.status();
}

absl::StatusOr<ChosenTables> ChooseTables(std::span<const CatalogueEntry> catalogue,
                                          const InputOptions& options) {
  ChosenTables tables;
  std::map<std::pair<std::string, std::string>, CatalogueEntry> chosen;
  const auto key = [](const CatalogueEntry& table) {
    return std::pair(table.shown(), table.schema);
  };
  const bool all = options.tables.empty();
  Namesakes namesakes;
  for (const CatalogueEntry& table : catalogue) {
    if (all && IsAccountedFor(table)) chosen.emplace(key(table), table);
    if (all && options.exclude_tables.empty()) continue;
    for (const std::string& name : {table.name, table.qualified()})
      namesakes[LooseName(name)].push_back(table);
  }
  std::set<std::pair<std::string, std::string>> named;  // Even a view is then read.
  for (const bool exclude : {false, true}) {
    for (const std::string& name : exclude ? options.exclude_tables : options.tables) {
      CURVESUM_ASSIGN_OR_RETURN(std::vector<CatalogueEntry> meant, TableNamed(namesakes, name));
      if (!meant.empty()) {
        named.insert(key(meant.front()));
      } else if (IsPattern(name)) {
        meant = TablesLike(catalogue, name);
      }
      for (const CatalogueEntry& table : meant) {
        chosen.emplace(key(table), table);
        if (exclude) tables.excluded.push_back(chosen.extract(key(table)).mapped());
      }
    }
  }
  for (auto& [name, table] : chosen) {
    std::vector<CatalogueEntry>& list =
        table.listed || named.contains(name) ? tables.read : tables.derived;
    if (!tables.read.empty() && tables.read.back().shown() == name.first)
      return Ambiguous(name.first);
    list.push_back(std::move(table));
  }
  return tables;
}

absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const InputOptions& options) {
  std::map<std::string, size_t> indexes;
  std::vector<CatalogueEntry> catalogue;
  for (const std::string& name : names) {
    if (!indexes.emplace(name, catalogue.size()).second)
      return absl::InvalidArgumentError(absl::StrCat("it has the table ", Quoted(name), " twice"));
    catalogue.push_back({"", name, /*bare=*/true, /*listed=*/true});
  }
  CURVESUM_ASSIGN_OR_RETURN(const ChosenTables entries, ChooseTables(catalogue, options));
  std::vector<size_t> chosen;
  chosen.reserve(entries.read.size());
  for (const CatalogueEntry& entry : entries.read) chosen.push_back(indexes[entry.name]);
  return chosen;
}

}  // namespace curvesum::input
