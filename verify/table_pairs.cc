#include "curvesum/verify/table_pairs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/databases/catalogue.h"
#include "curvesum/input/databases/database.h"

namespace curvesum::verify {

std::vector<TablePair> PairTables(const std::array<std::vector<std::string>, 2>& names) {
  std::map<std::string, std::array<size_t, 2>> counts;  // Of each name in lower case.
  for (const size_t side : {0, 1}) {
    for (const std::string& name : names[side]) ++counts[absl::AsciiStrToLower(name)][side];
  }
  std::map<std::pair<std::string, std::string>, TablePair> pairs;
  for (const size_t side : {0, 1}) {
    for (size_t i = 0; i < names[side].size(); ++i) {
      const std::string& name = names[side][i];
      const std::string lower = absl::AsciiStrToLower(name);
      const bool case_counts = std::ranges::max(counts[lower]) > 1;
      pairs.try_emplace({lower, case_counts ? name : ""}, TablePair{name, {}})
          .first->second.places[side] = i;
    }
  }
  std::vector<TablePair> sorted;
  sorted.reserve(pairs.size());
  for (auto& [key, pair] : pairs) sorted.push_back(std::move(pair));
  return sorted;
}

absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const input::DatabaseOptions& options) {
  std::map<std::string, size_t> places;
  std::vector<input::CatalogueEntry> catalogue;
  for (const std::string& name : names) {
    if (!places.emplace(name, catalogue.size()).second)
      return absl::InvalidArgumentError(absl::StrCat("it has the table ", Quoted(name), " twice"));
    catalogue.push_back({"", name, /*bare=*/true, /*listed=*/true});
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<input::CatalogueEntry> entries,
                            ChooseTables(catalogue, options));
  std::vector<size_t> chosen;
  chosen.reserve(entries.size());
  for (const input::CatalogueEntry& entry : entries) chosen.push_back(places[entry.name]);
  return chosen;
}

}  // namespace curvesum::verify
