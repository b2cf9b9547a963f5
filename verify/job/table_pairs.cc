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

}  // namespace curvesum::verify
