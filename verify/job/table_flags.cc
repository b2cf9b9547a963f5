#include "curvesum/verify/job/table_flags.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"

namespace curvesum::verify {
namespace {

using record::NormalizeName;
using table::ColumnChoice;

std::optional<std::string> NameFor(const input::TableOutline& table, std::string_view name,
                                   const ColumnChoice& renamed) {
  const auto has = [&](std::string_view column) {
    const std::string normal = NormalizeName(column);
    return std::ranges::count(table.columns, normal, NormalizeName) != 0 ||
           std::ranges::any_of(renamed.rename, [&](const auto& rename) {
             return NormalizeName(rename.second) == normal;
           });
  };
  if (has(name)) return std::string(name);
  if (!absl::StartsWithIgnoreCase(name, table.name + ".")) return std::nullopt;
  name.remove_prefix(table.name.size() + 1);
  return has(name) ? std::optional<std::string>(name) : std::nullopt;
}

template <typename Value>
std::vector<std::pair<std::string, Value>> PairsFor(
    const input::TableOutline& table, const std::vector<std::pair<std::string, Value>>& pairs,
    const ColumnChoice& renamed) {
  std::vector<std::pair<std::string, Value>> kept;
  for (const auto& [name, value] : pairs) {
    if (const auto column = NameFor(table, name, renamed)) kept.emplace_back(*column, value);
  }
  return kept;
}

// Each with the flag that names it.
std::vector<std::pair<std::string_view, std::string_view>> ColumnsNamedBy(
    const ColumnChoice& choice, std::span<const std::string> key) {
  std::vector<std::pair<std::string_view, std::string_view>> names;
  for (const std::string& name : key) names.emplace_back("--key", name);
  for (const std::string& name : choice.columns) names.emplace_back("--columns", name);
  for (const std::string& name : choice.exclude) names.emplace_back("--exclude-columns", name);
  for (const auto& pair : choice.rename) names.emplace_back("--rename", pair.first);
  for (const auto& pair : choice.types) names.emplace_back("--type", pair.first);
  for (const auto& pair : choice.round) names.emplace_back("--round", pair.first);
  for (const auto& pair : choice.truncate) names.emplace_back("--truncate", pair.first);
  return names;
}

}  // namespace

std::vector<std::string> NamesFor(const input::TableOutline& table,
                                  std::span<const std::string> names, const ColumnChoice& renamed) {
  std::vector<std::string> kept;
  for (const std::string& name : names) {
    if (const auto column = NameFor(table, name, renamed)) kept.push_back(*column);
  }
  return kept;
}

ColumnChoice ChoiceFor(const input::TableOutline& table, const ColumnChoice& choice) {
  ColumnChoice own = {.rename = PairsFor(table, choice.rename, {})};
  own.columns = NamesFor(table, choice.columns, own);
  own.exclude = NamesFor(table, choice.exclude, own);
  own.types = PairsFor(table, choice.types, own);
  own.round = PairsFor(table, choice.round, own);
  own.truncate = PairsFor(table, choice.truncate, own);
  return own;
}

void AssumeNamedColumns(std::span<input::TableOutline> tables, const ColumnChoice& choice,
                        std::span<const std::string> key) {
  for (const auto& [flag, name] : ColumnsNamedBy(choice, key)) {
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
                               const input::InputOptions& options,
                               std::span<const std::string> key) {
  for (const std::string& name : options.database.tables) {
    const auto is_it = [&](const input::TableOutline& table) {
      return absl::EqualsIgnoreCase(name, table.name) ||
             absl::EndsWithIgnoreCase(name, "." + table.name);
    };
    if (std::ranges::none_of(tables, is_it))
      return absl::NotFoundError(
          absl::StrCat("--tables names ", Quoted(name), ", but there is no such table"));
  }
  const ColumnChoice& choice = options.table.choice;
  for (const auto& [flag, name] : ColumnsNamedBy(choice, key)) {
    const auto has_it = [&](const input::TableOutline& table) {
      return NameFor(table, name, {.rename = PairsFor(table, choice.rename, {})}).has_value();
    };
    if (std::ranges::none_of(tables, has_it)) {
      return absl::InvalidArgumentError(
          absl::StrCat(flag, " names ", Quoted(name), ", but no table has such a column"));
    }
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
