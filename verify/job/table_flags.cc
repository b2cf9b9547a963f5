#include "curvesum/verify/job/table_flags.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::verify {
namespace {

using input::Words;
using record::NormalizeName;

// `renames` has the new names that the table's columns go by too. With `for_all`, an empty name is
// for every table.
std::optional<std::string> NameFor(const input::TableOutline& table, std::string_view name,
                                   const Words& renames, bool for_all = false) {
  const auto has = [&](std::string_view column) {
    const std::string normal = NormalizeName(column);
    for (size_t i = 1; i < renames.size(); i += 2) {
      if (NormalizeName(renames[i]) == normal) return true;
    }
    return std::ranges::count(table.columns, normal, NormalizeName) != 0;
  };
  if (has(name) || (name.empty() && for_all)) return std::string(name);
  if (!absl::StartsWithIgnoreCase(name, table.name + ".")) return std::nullopt;
  name.remove_prefix(table.name.size() + 1);
  return has(name) ? std::optional<std::string>(name) : std::nullopt;
}

// Of items that have `size` words, those that are about this table.
Words ItemsFor(const input::TableOutline& table, std::span<const std::string> words, size_t size,
               const Words& renames, bool for_all = false) {
  Words kept;
  for (size_t i = 0; i < words.size(); i += size) {
    const std::optional<std::string> column = NameFor(table, words[i], renames, for_all);
    if (column) kept.push_back(*column);
    if (column && size == 2) kept.push_back(words[i + 1]);
  }
  return kept;
}

// Each with the flag that names it.
std::vector<std::pair<std::string, std::string_view>> ColumnsNamedBy(
    const input::Flags& flags, std::span<const std::string> key) {
  std::vector<std::pair<std::string, std::string_view>> names;
  for (const std::string& name : key) names.emplace_back("--key", name);
  for (const auto& [flag, words] : flags.values()) {
    for (size_t i = 0; i < words.size() && flag->Is(input::Flag::kNamesColumns);
         i += WordsInItem(flag->shape)) {
      if (!words[i].empty() || flag->shape != input::Shape::kZones)
        names.emplace_back(CommandName(*flag), words[i]);
    }
  }
  return names;
}

}  // namespace

input::Flags FlagsOfTable(input::Flags flags, const input::TableOutline& table) {
  const Words renames = ItemsFor(table, flags["rename"], 2, {});
  for (const input::Flag& flag : input::kFlags) {
    if (flag.Is(input::Flag::kNamesColumns))
      flags.Set(flag, ItemsFor(table, flags[flag], WordsInItem(flag.shape), renames,
                               flag.shape == input::Shape::kZones));
  }
  flags.Set("rename", renames);
  if (table.is_file) flags.Set("allow_empty");
  return flags;
}

std::vector<std::string> KeyOfTable(std::span<const std::string> key, const input::Flags& flags,
                                    const input::TableOutline& table) {
  return ItemsFor(table, key, 1, flags["rename"]);
}

void AssumeNamedColumns(std::span<input::TableOutline> tables, const input::Flags& flags,
                        std::span<const std::string> key) {
  for (const auto& [flag, name] : ColumnsNamedBy(flags, key)) {
    const auto is_its = [&](const input::TableOutline& table) {
      return absl::StartsWithIgnoreCase(name, table.name + ".");
    };
    const bool bare = std::ranges::none_of(tables, is_its);
    for (input::TableOutline& table : tables) {
      if (bare || is_its(table))
        table.columns.emplace_back(name.substr(bare ? 0 : table.name.size() + 1));
    }
  }
}

absl::Status RequireKnownNames(std::span<const input::TableOutline> tables,
                               const input::Flags& flags, std::span<const std::string> key) {
  std::set<std::string> known;
  for (const input::TableOutline& table : tables) known.insert(absl::AsciiStrToLower(table.name));
  for (const std::string& name : flags["tables"]) {
    // Whatever stands before a dot may be a schema.
    for (std::string rest = absl::AsciiStrToLower(name); !known.contains(rest);
         rest.erase(0, rest.find('.') + 1)) {
      if (absl::StrContains(rest, '.')) continue;
      return absl::NotFoundError(
          absl::StrCat("--tables names ", Quoted(name), ", but there is no such table"));
    }
  }
  for (const auto& [flag, name] : ColumnsNamedBy(flags, key)) {
    const auto has_it = [&](const input::TableOutline& table) {
      return NameFor(table, name, ItemsFor(table, flags["rename"], 2, {})).has_value();
    };
    if (std::ranges::none_of(tables, has_it))
      return absl::InvalidArgumentError(
          absl::StrCat(flag, " names ", Quoted(name), ", but no table has such a column"));
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
