#include "curvesum/verify/readings.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/bytes/names.h"
#include "curvesum/input/file_names.h"
#include "curvesum/verify/table_flags.h"

namespace curvesum::verify {
namespace {

using Kind = input::Survey::Kind;

absl::StatusOr<std::vector<Reading>> Expand(std::unique_ptr<input::Dataset> dataset,
                                            Recipe recipe) {
  if (dataset->in_database()) recipe.input.format = input::Format::kDatabase;
  CURVESUM_RETURN_IF_ERROR(CheckOptions(recipe.input));
  std::vector<Reading> readings;
  if (!HasManyTables(dataset->kind(), recipe.input)) {
    if (!recipe.input.database.tables.empty())
      return absl::InvalidArgumentError("--tables goes with a URL that has no #table");
    readings.push_back({std::move(dataset), std::move(recipe)});
    return readings;
  }
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<input::TableOutline> tables,
                            dataset->Tables(recipe.input.database));
  CURVESUM_RETURN_IF_ERROR(RequireKnownNames(tables, recipe.input));
  if (tables.empty()) return absl::InvalidArgumentError("it has no tables that this user can see");
  for (const input::TableOutline& table : tables) {
    Reading& reading = readings.emplace_back(Reading{nullptr, recipe});
    reading.recipe.input.table.choice = ChoiceFor(table, recipe.input.table.choice);
    CURVESUM_ASSIGN_OR_RETURN(reading.dataset, dataset->Table(table.name));
  }
  return readings;
}

}  // namespace

absl::StatusOr<std::vector<Reading>> ReadingsOf(std::unique_ptr<input::Dataset> dataset,
                                                Recipe recipe) {
  const std::string name = dataset->name();
  absl::StatusOr<std::vector<Reading>> readings = Expand(std::move(dataset), std::move(recipe));
  if (!readings.ok()) return At(input::InputName(name), readings.status());
  return readings;
}

GivenFlags WithFormatOf(GivenFlags flags, std::string_view name, const input::Survey& survey) {
  if (survey.kind == Kind::kTable || survey.kind == Kind::kDatabase)
    flags.SetFormat(input::Format::kDatabase);
  if (flags.has_format()) return flags;
  const std::string extension =
      survey.extension.empty() ? input::ExtensionOf(name) : survey.extension;
  if (const std::optional<input::Format> format = input::FormatOfExtension(extension))
    flags.SetFormat(*format);
  if (extension == "tsv" && flags.names.emplace("delimiter").second)
    flags.recipe.input.table.delimiter = '\t';
  return flags;
}

}  // namespace curvesum::verify
