#include "curvesum/verify/job/table_pairs.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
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
#include "curvesum/input/engines/catalogue.h"
#include "curvesum/input/engines/database.h"

namespace curvesum::verify {

namespace {

// A table goes by `schema.name` where its name alone would find another table or none.
std::vector<std::string> NamesOpposite(const input::TableList& own, const input::TableList& other) {
  std::map<std::string, const input::TableOutline*> theirs;
  for (const input::TableOutline& table : other.tables)
    theirs[absl::AsciiStrToLower(table.name)] = &table;
  std::vector<std::string> names;
  for (const input::TableOutline& table : own.tables) {
    const std::string qualified = absl::StrCat(table.schema, ".", table.name);
    const auto namesake = theirs.find(absl::AsciiStrToLower(table.name));
    const bool needs_schema =
        namesake == theirs.end()
            ? !table.schema.empty() && theirs.contains(absl::AsciiStrToLower(qualified))
            : table.on_path && namesake->second->on_path &&
                  table.schema != namesake->second->schema;
    names.push_back(needs_schema ? qualified : table.name);
  }
  return names;
}

}  // namespace

TablePairs PairTables(const std::array<input::TableList, 2>& lists) {
  const std::array names = {NamesOpposite(lists[0], lists[1]), NamesOpposite(lists[1], lists[0])};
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
          .first->second.indexes[side] = i;
    }
  }
  TablePairs result;
  for (auto& [key, pair] : pairs) {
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

absl::Status RequireComplete(input::TableList& list, bool against_narrow) {
  if (list.incomplete.empty()) return absl::OkStatus();
  if (!against_narrow) return absl::PermissionDeniedError(list.incomplete);
  list.not_compared.push_back({"any", "tables that this user cannot see", true});
  return absl::OkStatus();
}

absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const input::DatabaseOptions& options) {
  std::map<std::string, size_t> indexes;
  std::vector<input::CatalogueEntry> catalogue;
  for (const std::string& name : names) {
    if (!indexes.emplace(name, catalogue.size()).second)
      return absl::InvalidArgumentError(absl::StrCat("it has the table ", Quoted(name), " twice"));
    catalogue.push_back({"", name, /*bare=*/true, /*listed=*/true});
  }
  CURVESUM_ASSIGN_OR_RETURN(const input::ChosenTables entries, ChooseTables(catalogue, options));
  std::vector<size_t> chosen;
  chosen.reserve(entries.read.size());
  for (const input::CatalogueEntry& entry : entries.read) chosen.push_back(indexes[entry.name]);
  return chosen;
}

}  // namespace curvesum::verify
