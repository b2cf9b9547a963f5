#include "curvesum/verify/job/table_flags.h"

#include <algorithm>
#include <optional>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {
namespace {

using input::TableOutline;
using input::Words;
using record::NormalizeName;

bool Lists(const TableOutline& table, std::string_view column) {
  return std::ranges::count(table.columns, NormalizeName(column), NormalizeName) != 0;
}

bool ListsLoosely(const TableOutline& table, std::string_view column) {
  return std::ranges::count(table.columns, LooseName(column), LooseName) != 0;
}

// A table that cannot be read lists no columns.
bool IsUnreadable(const TableOutline& table) { return table.columns.empty() && !table.is_file; }

bool Has(const TableScope& table, std::string_view column) {
  for (size_t i = 1; i < table.renames.size(); i += 2) {
    if (NormalizeName(table.renames[i]) == NormalizeName(column)) return true;
  }
  if (Lists(*table.own, column)) return true;
  // Only its partner's spelling finds a column loosely. Any other may be meant for another table.
  return table.other != nullptr && !table.other->is_file && Lists(*table.other, column) &&
         (table.own->is_file || ListsLoosely(*table.own, column));
}

// What follows the table's name and a dot.
std::optional<std::string_view> ColumnIn(std::string_view name, const TableOutline* table) {
  if (table == nullptr || !absl::StartsWithIgnoreCase(name, table->name + ".")) return std::nullopt;
  return name.substr(table->name.size() + 1);
}

std::optional<std::string> NameFor(const TableScope& table, std::string_view name) {
  if (Has(table, name)) return std::string(name);
  for (const TableOutline* outline : {table.own, table.other}) {
    const std::optional<std::string_view> column = ColumnIn(name, outline);
    if (!column) continue;
    if (Has(table, *column) || IsUnreadable(*table.own) || ListsLoosely(*table.own, *column))
      return std::string(*column);
  }
  return std::nullopt;
}

bool IsForEveryColumn(const std::string& name, input::Shape shape) {
  return name.empty() && shape == input::Shape::kZones;
}

// Of a flag's items, those that are about this table.
Words ItemsFor(const TableScope& table, const Words& words, input::Shape shape) {
  const size_t size = WordsInItem(shape);
  Words kept;
  for (size_t i = 0; i < words.size(); i += size) {
    const std::optional<std::string> column =
        IsForEveryColumn(words[i], shape) ? words[i] : NameFor(table, words[i]);
    if (column) kept.push_back(*column);
    if (column && size == 2) kept.push_back(words[i + 1]);
  }
  return kept;
}

void AddNamed(std::string_view flag, input::Shape shape, const Words& words,
              std::vector<NamedColumn>& named) {
  for (size_t i = 0; i < words.size(); i += WordsInItem(shape)) {
    if (!IsForEveryColumn(words[i], shape)) named.push_back({input::CommandName(flag), words[i]});
  }
}

}  // namespace

void TableScope::AddRenames(const Words& more) {
  const Words mine = ItemsFor({own, other}, more, input::Shape::kRenames);
  renames.insert(renames.end(), mine.begin(), mine.end());
}

input::Flags FlagsOfTable(input::Flags flags, const TableScope& table) {
  const TableScope before_renaming = {table.own, table.other};
  for (const input::Flag& flag : input::kFlags) {
    if (flag.Is(input::Flag::kNamesColumns) && flags.has(flag))
      flags.Set(flag,
                ItemsFor(flag.name == "rename" ? before_renaming : table, flags[flag], flag.shape));
  }
  return flags;
}

DiffFlags KeyFlagsOfTable(DiffFlags flags, const TableScope& table) {
  for (auto& [flag, words] : flags.words) {
    if (flag->scope == DiffFlag::Scope::kColumns) words = ItemsFor(table, words, flag->shape);
  }
  return flags;
}

std::vector<NamedColumn> ColumnsNamedBy(const input::Flags& flags) {
  std::vector<NamedColumn> named;
  for (const auto& [flag, words] : flags.values()) {
    if (flag->Is(input::Flag::kNamesColumns)) AddNamed(flag->name, flag->shape, words, named);
  }
  return named;
}

std::vector<NamedColumn> ColumnsNamedBy(const DiffFlags& flags) {
  std::vector<NamedColumn> named;
  for (const auto& [flag, words] : flags.words) {
    if (flag->scope == DiffFlag::Scope::kColumns) AddNamed(flag->name, flag->shape, words, named);
  }
  return named;
}

void AssumeNamedColumns(std::span<TableOutline> files, std::span<const NamedColumn> named,
                        std::span<const TableOutline> opposite) {
  for (const auto& [flag, name] : named) {
    const auto is_its = [&](const TableOutline& table) {
      return ColumnIn(name, &table).has_value();
    };
    const auto has_it = [&](const TableOutline& table) {
      return is_its(table) || (!table.is_file && Lists(table, name));
    };
    const bool bare = std::ranges::none_of(files, is_its) && std::ranges::none_of(opposite, has_it);
    for (TableOutline& file : files) {
      if (bare || is_its(file)) file.columns.emplace_back(ColumnIn(name, &file).value_or(name));
    }
  }
}

absl::Status RequireKnownColumns(std::span<const TableScope> tables,
                                 std::span<const NamedColumn> named, const input::Flags& choice) {
  for (const auto& [flag, name] : named) {
    const auto has_it = [&](const TableScope& table) {
      return NameFor(table, name).has_value() || IsUnreadable(*table.own);
    };
    const auto is_its = [&](const TableScope& table) {
      return ColumnIn(name, table.own).has_value();
    };
    const size_t dot = name.rfind('.');
    if (std::ranges::any_of(tables, has_it) ||
        (dot != name.npos && std::ranges::none_of(tables, is_its) &&
         !WouldChoose(choice, name.substr(0, dot))))
      continue;
    return absl::InvalidArgumentError(
        absl::StrCat(flag, " names ", Quoted(name), ", but no table has such a column"));
  }
  return absl::OkStatus();
}

absl::Status RequireKnownTables(std::span<const TableScope> tables, const input::Flags& flags) {
  std::set<std::string> known;
  for (const TableScope& table : tables) known.insert(LooseName(table.own->name));
  input::Flags excluding;
  excluding.Set("exclude_tables", flags["exclude_tables"]);
  for (const std::string& name : flags["tables"]) {
    const auto is_like = [&](const TableScope& table) {
      return MatchesPattern(name, table.own->name) ||
             MatchesPattern(name, absl::StrCat(table.own->schema, ".", table.own->name));
    };
    bool found = IsPattern(name) && std::ranges::any_of(tables, is_like);
    // Whatever stands before a dot may be a schema.
    for (size_t start = 0; !found && start != name.npos;) {
      found = known.contains(LooseName(name.substr(start)));
      start = name.find('.', start);
      if (start != name.npos) ++start;
    }
    if (found || !WouldChoose(excluding, name)) continue;
    return absl::NotFoundError(absl::StrCat(
        "--tables names ", Quoted(name), ", but there is no such table",
        name.find_first_of("%[^$") != name.npos ? "; a pattern takes only * and ?" : ""));
  }
  return absl::OkStatus();
}

}  // namespace curvesum::verify
