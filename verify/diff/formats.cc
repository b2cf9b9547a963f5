#include "curvesum/verify/diff/formats.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/verify/job/readings.h"

namespace curvesum::verify {

namespace {

using input::Format;

// The lines of a file of JSON, or of one that we would refuse, were asked for when that was made.
bool FollowsASketchOfLines(const DiffSide& side, const DiffSide& other) {
  const std::optional<StoredSketch> stored = other.side->traits().sketch;
  const input::DatasetInfo info = side.side->traits().info;
  return stored && !stored->is_table && (!info.refusal.empty() || info.extension == "json");
}

// The flags of `side`, with the format that it tells or else takes from the other.
GivenFlags FlagsWithFormat(const DiffSide& side, const DiffSide& other) {
  const Side::Traits traits = other.side->traits();
  GivenFlags flags = FollowsASketchOfLines(side, other)
                         ? side.flags
                         : WithFormatOf(side.flags, side.name, side.side->traits().info);
  if (flags.has_format()) return flags;
  const input::InputOptions theirs =
      WithFormatOf(other.flags, other.name, traits.info).recipe.input;
  const Format format =
      traits.sketch && traits.sketch->recipe ? traits.sketch->recipe->input.format : theirs.format;
  const bool folder = side.side->traits().info.kind == input::DatasetInfo::Kind::kFolder;
  if (format == Format::kDatabase || (format == Format::kTree && !folder) ||
      (traits.sketch && !traits.sketch->recipe && traits.sketch->is_table)) {
    flags.SetFormat(Format::kCsv);
  } else if (!traits.sketch || traits.sketch->recipe) {
    flags.SetFormat(format);
    flags.recipe.input.one_line_end = theirs.one_line_end;
    std::optional<char>& delimiter = flags.recipe.input.table.delimiter;
    // A header shows its own delimiter.
    if (!traits.sketch && !delimiter && flags.recipe.input.table.no_header &&
        !other.flags.names.contains("delimiter"))
      delimiter = theirs.table.delimiter;
  }
  return flags;
}

// A flag that was given to both sides may be meant for one, as --delimiter is for a CSV beside a
// database. So is --null there, which on a side that has real NULLs could hide damage.
void DropFlagsForTheOther(GivenFlags& flags, Format theirs) {
  const Format own = flags.recipe.input.format;
  const Recipe defaults;
  ForEachFlag(
      [&](std::string_view name, auto& value, const auto& by_default) {
        const bool for_the_other = name == "null"
                                       ? IsDelimited(theirs) && !IsDelimited(own)
                                       : FlagApplies(name, theirs) && !FlagApplies(name, own);
        if (!for_the_other || !flags.shared.contains(name)) return;
        value = by_default;
        flags.names.erase(std::string(name));
      },
      flags.recipe, defaults);
}

// The columns in which `side` does not have JSON's own strings.
void AddUnquotedColumns(const DiffSide& side, std::vector<std::string>& names) {
  const table::ColumnChoice& choice = side.flags.recipe.input.table.choice;
  for (const auto& [name, type] : choice.types) names.push_back(name);
  for (const auto& [name, digits] : choice.round) names.push_back(name);
  for (const auto& [name, digits] : choice.truncate) names.push_back(name);
  std::ranges::copy(side.side->traits().info.partition_columns, std::back_inserter(names));
}

}  // namespace

bool ChangesTheValues(const Recipe& stored, const GivenFlags& flags) {
  const input::TableOptions& old = stored.input.table;
  const input::TableOptions& given = flags.recipe.input.table;
  const auto adds = [](const auto& items, const auto& to) {
    return std::ranges::any_of(items,
                               [&](const auto& item) { return std::ranges::count(to, item) == 0; });
  };
  return adds(given.choice.types, old.choice.types) ||
         adds(given.choice.rename, old.choice.rename) ||
         adds(given.choice.exclude, old.choice.exclude) ||
         adds(given.choice.round, old.choice.round) ||
         adds(given.choice.truncate, old.choice.truncate) ||
         (given.empty_as_null && !old.empty_as_null);
}

absl::StatusOr<input::InputOptions> FormatOfSide(const DiffSide& side, const DiffSide& other) {
  if (side.side->traits().sketch) return input::InputOptions();
  const std::optional<StoredSketch> stored = other.side->traits().sketch;
  if (!FollowsASketchOfLines(side, other))
    CURVESUM_RETURN_IF_ERROR(
        WithReadableFormatOf(side.flags, side.name, side.side->traits().info).status());
  GivenFlags flags = FlagsWithFormat(side, other);
  const Format theirs = FlagsWithFormat(other, side).recipe.input.format;
  if (!stored) DropFlagsForTheOther(flags, theirs);
  input::InputOptions options = flags.recipe.input;
  if (stored && stored->recipe) {
    Recipe recipe = *stored->recipe;
    // The tab may have come from the name of the sketch's file, and a header shows its own.
    if (!recipe.input.table.no_header && recipe.input.table.delimiter == '\t')
      recipe.input.table.delimiter.reset();
    options = AdaptToOtherSource(std::move(recipe), flags).input;
  }
  if (!stored && options.format == Format::kJsonLines && theirs == Format::kJsonLines) {
    std::vector<std::string>& unquoted = options.json.quote_strings_except.emplace();
    for (const DiffSide* each : {&side, &other}) AddUnquotedColumns(*each, unquoted);
  }
  CURVESUM_RETURN_IF_ERROR(input::ValidateOptions(options));
  return options;
}

}  // namespace curvesum::verify
