#include "curvesum/verify/job/readings.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/file_kinds.h"
#include "curvesum/input/storage/names.h"
#include "curvesum/verify/job/table_flags.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {
namespace {

using Kind = input::DatasetInfo::Kind;

absl::StatusOr<std::vector<Reading>> Expand(std::unique_ptr<input::Dataset> dataset, Recipe recipe,
                                            std::vector<input::NotCompared>* not_compared) {
  if (dataset->in_database()) recipe.input.format = input::Format::kDatabase;
  CURVESUM_RETURN_IF_ERROR(ValidateOptions(recipe.input));
  std::vector<Reading> readings;
  if (!HasManyTables(dataset->kind(), recipe.input)) {
    if (!recipe.input.database.tables.empty())
      return absl::InvalidArgumentError("--tables goes with a URL that has no #table");
    readings.push_back({std::move(dataset), std::move(recipe)});
    return readings;
  }
  CURVESUM_ASSIGN_OR_RETURN(input::TableList list, dataset->Tables());
  CURVESUM_RETURN_IF_ERROR(RequireComplete(list, recipe.input.narrow));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(list.tables, recipe.input));
  for (const input::TableOutline& table : list.tables) {
    if (table.late && recipe.input.narrow && recipe.input.database.tables.empty()) {
      list.not_compared.push_back({"table", table.name, true});
      continue;
    }
    Reading& reading = readings.emplace_back(Reading{nullptr, recipe});
    reading.recipe.input.table.choice = ChoiceFor(table, recipe.input.table.choice);
    CURVESUM_ASSIGN_OR_RETURN(reading.dataset, dataset->Table(table.name));
  }
  if (readings.empty())
    return absl::InvalidArgumentError("it has no tables that this user can see");
  if (not_compared != nullptr)
    std::ranges::move(list.not_compared, std::back_inserter(*not_compared));
  return readings;
}

}  // namespace

input::FindOptions FindingByName(const GivenFlags& flags, input::FileOptions file,
                                 Control* control) {
  return {std::move(file), flags.recipe.input, !flags.has_format() && !flags.recipe.input.raw,
          control};
}

absl::StatusOr<std::vector<Reading>> ReadingsOf(std::unique_ptr<input::Dataset> dataset,
                                                Recipe recipe,
                                                std::vector<input::NotCompared>* not_compared) {
  const std::string name = dataset->name();
  absl::StatusOr<std::vector<Reading>> readings =
      Expand(std::move(dataset), std::move(recipe), not_compared);
  if (!readings.ok()) return At(input::InputName(name), readings.status());
  return readings;
}

GivenFlags WithFormatOf(GivenFlags flags, std::string_view name, const input::DatasetInfo& info) {
  if (info.kind == Kind::kTable || info.kind == Kind::kDatabase)
    flags.SetFormat(input::Format::kDatabase);
  if (flags.has_format()) return flags;
  const std::string extension = info.extension.empty() ? input::ExtensionOf(name) : info.extension;
  if (const std::optional<input::Format> format = input::FormatOfExtension(extension))
    flags.SetFormat(*format);
  if (extension == "tsv" && flags.names.emplace("delimiter").second)
    flags.recipe.input.table.delimiter = '\t';
  // MySQL's client writes a CR in a value as it is, and calls the result tab-separated too.
  flags.recipe.input.one_line_end = extension == "tsv";
  return flags;
}

absl::StatusOr<GivenFlags> WithReadableFormatOf(GivenFlags flags, std::string_view name,
                                                const input::DatasetInfo& info) {
  if (!flags.has_format() && !info.refusal.empty()) return absl::InvalidArgumentError(info.refusal);
  return WithFormatOf(std::move(flags), name, info);
}

bool HoldsSeparateTables(const input::DatasetInfo& info, const GivenFlags& flags) {
  const input::InputOptions& given = flags.recipe.input;
  const bool of_tables = flags.has_format()
                             ? given.is_table() && given.format != input::Format::kTree
                             : info.all_are_tables || !given.database.tables.empty() ||
                                   !given.database.exclude_tables.empty();
  return info.kind == Kind::kFolder && info.separate_files && of_tables &&
         !given.database.one_table;
}

GivenFlags FlagsOfTable(GivenFlags flags, const input::TableOutline& table) {
  input::InputOptions& options = flags.recipe.input;
  options.database = {};
  options.table.allow_empty |= table.is_file;
  options.table.choice = ChoiceFor(table, options.table.choice);
  if (options.table.choice.columns.empty()) flags.names.erase("columns");
  return flags;
}

}  // namespace curvesum::verify
