#include "curvesum/verify/diff/evident_key.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"

namespace curvesum::verify {
namespace {

// The last word of a name in CamelCase or snake_case, in lower case.
std::string LastWord(std::string_view name) {
  size_t start = name.size();
  while (start > 0 && absl::ascii_isalnum(name[start - 1])) {
    --start;
    if (start > 0 && absl::ascii_isupper(name[start]) && absl::ascii_islower(name[start - 1]))
      break;
  }
  return absl::AsciiStrToLower(name.substr(start));
}

// As `orders` for shop.orders, or for the file exports/orders.csv.gz.
std::vector<std::string> NamesOfTable(const DiffResult& table) {
  if (table.table) return {table.table->name.substr(table.table->name.rfind('.') + 1)};
  std::vector<std::string> names;
  for (const DiffResult::SideResult& side : table.sides) {
    const std::string last = side.name.substr(side.name.find_last_of("/#") + 1);
    names.push_back(last.substr(0, last.find('.')));
  }
  return names;
}

}  // namespace

std::optional<EvidentKey> NamedKey(const DiffResult& table) {
  const std::vector<input::SourceColumn>& columns = table.schema.columns;
  if (!table.key.empty() || columns.size() < 2) return std::nullopt;
  std::vector<std::string> names = {"id"};
  for (const std::string& name : NamesOfTable(table)) {
    names.push_back(LooseName(name) + "id");
    if (absl::EndsWithIgnoreCase(name, "s"))
      names.push_back(LooseName(name.substr(0, name.size() - 1)) + "id");
  }
  names.insert(names.end(), {"pk", "uuid", "guid"});
  for (const std::string& name : names) {
    for (size_t i = 0; i < columns.size(); ++i)
      if (LooseName(columns[i].name) == name) return EvidentKey{i, true};
  }
  constexpr std::array<std::string_view, 9> kEndings = {"id", "uuid",   "guid", "key", "no",
                                                        "nr", "number", "code", "sku"};
  const auto first = std::ranges::min_element(columns, {}, &input::SourceColumn::position);
  if (std::ranges::count(kEndings,
                         LastWord(first->own_name.empty() ? first->name : first->own_name)) == 0)
    return std::nullopt;
  return EvidentKey{static_cast<size_t>(first - columns.begin())};
}

}  // namespace curvesum::verify
