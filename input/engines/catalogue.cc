#include "curvesum/input/engines/catalogue.h"

#include <algorithm>
#include <cstddef>
#include <map>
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

}  // namespace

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
  // The tables that a name may mean, by that name in lower case.
  std::map<std::string, std::vector<CatalogueEntry>> namesakes;
  for (const CatalogueEntry& table : catalogue) {
    if (all && (table.listed || !table.kind.empty())) chosen.emplace(key(table), table);
    if (all && options.exclude_tables.empty()) continue;
    for (const std::string& name : {table.name, table.qualified()})
      namesakes[absl::AsciiStrToLower(name)].push_back(table);
  }
  for (const bool exclude : {false, true}) {
    for (const std::string& name : exclude ? options.exclude_tables : options.tables) {
      const absl::StatusOr<CatalogueEntry> table =
          FindTable(namesakes[absl::AsciiStrToLower(name)], name);
      if (absl::IsNotFound(table.status())) continue;
      CURVESUM_RETURN_IF_ERROR(table.status());
      chosen.emplace(key(*table), *table);
      if (exclude) tables.excluded.push_back(chosen.extract(key(*table)).mapped());
    }
  }
  for (auto& [name, table] : chosen) {
    std::vector<CatalogueEntry>& list = all && !table.listed ? tables.derived : tables.read;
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
