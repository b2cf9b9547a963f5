#include "curvesum/input/databases/catalogue.h"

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
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::input {

namespace {

absl::Status Ambiguous(std::string_view name) {
  return absl::InvalidArgumentError(absl::StrCat("several tables go by the name ", Quoted(name)));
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
    if (found.ok()) return catalogue[*found];
    if (!absl::IsNotFound(found.status())) break;
  }
  return found.status();
}

absl::StatusOr<std::vector<CatalogueEntry>> ChooseTables(std::span<const CatalogueEntry> catalogue,
                                                         const DatabaseOptions& options) {
  std::map<std::pair<std::string, std::string>, CatalogueEntry> chosen;
  const auto key = [](const CatalogueEntry& table) {
    return std::pair(table.shown(), table.schema);
  };
  for (const CatalogueEntry& table : catalogue) {
    if (table.listed && options.tables.empty()) chosen.emplace(key(table), table);
  }
  for (const bool exclude : {false, true}) {
    for (const std::string& name : exclude ? options.exclude_tables : options.tables) {
      const absl::StatusOr<CatalogueEntry> table = FindTable(catalogue, name);
      if (absl::IsNotFound(table.status())) continue;
      CURVESUM_RETURN_IF_ERROR(table.status());
      chosen.emplace(key(*table), *table);
      if (exclude) chosen.erase(key(*table));
    }
  }
  std::vector<CatalogueEntry> tables;
  tables.reserve(chosen.size());
  for (auto& [name, table] : chosen) {
    if (!tables.empty() && tables.back().shown() == name.first) return Ambiguous(name.first);
    tables.push_back(std::move(table));
  }
  return tables;
}

}  // namespace curvesum::input
