#include "curvesum/verify/diff/sketching.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/job/table_flags.h"
#include "curvesum/verify/sides/passes.h"

namespace curvesum::verify {
namespace {

absl::StatusOr<Sketched> Conformed(DescribedSketch stored, const SketchOptions& options) {
  sketch::Contents& contents = stored.contents;
  const std::string& domain =
      options.flags.names.contains("domain") ? options.flags.recipe.domain : contents.sum.domain();
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum wanted,
                            sketch::EmptySum(options.suite.value_or(contents.sum.suite()), domain));
  CURVESUM_RETURN_IF_ERROR(sketch::RequireComparable(contents.sum, wanted));
  if (options.capacity) {
    CURVESUM_RETURN_IF_ERROR(sketch::CheckCapacity(*options.capacity));
    const size_t capacity = sketch::CapacityOf(contents.table.size());
    if (*options.capacity > capacity) {
      return absl::InvalidArgumentError(
          absl::StrCat("its capacity is ", capacity, ", and cannot be raised without the data"));
    }
    contents.table = contents.table.Folded(sketch::CellsForCapacity(*options.capacity));
  }
  return Sketched{std::move(stored)};
}

// None unless the dataset is a file of sketches.
absl::StatusOr<std::vector<Sketched>> ReadStored(input::Dataset& dataset,
                                                 const SketchOptions& options) {
  std::vector<Sketched> sketches;
  CURVESUM_ASSIGN_OR_RETURN(const bool is_sketch,
                            dataset.file() != nullptr ? StartsLikeASketch(*dataset.file()) : false);
  if (!is_sketch) return sketches;
  CURVESUM_ASSIGN_OR_RETURN(std::vector<DescribedSketch> stored,
                            ReadSketches(*dataset.file(), SIZE_MAX));
  for (DescribedSketch& each : stored) {
    CURVESUM_ASSIGN_OR_RETURN(Sketched sketched, Conformed(std::move(each), options));
    sketches.push_back(std::move(sketched));
  }
  return sketches;
}

absl::StatusOr<Sketched> SketchReading(const Reading& reading, std::optional<SketchedTable> table,
                                       const SketchOptions& options, Control& control) {
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::Source> source,
                            reading.dataset->Open(reading.recipe.input, options.threads));
  CURVESUM_ASSIGN_OR_RETURN(Sketched result, SketchSource(*source, options, control));
  result.sketch.contents.notes = NotesOf(source->schema(), reading.recipe, table);
  result.sketch.recipe = reading.recipe;
  result.sketch.table = std::move(table);
  return result;
}

// `place` is set for a file of a folder.
absl::StatusOr<std::vector<Sketched>> SketchDataset(std::unique_ptr<input::Dataset> dataset,
                                                    const input::DatasetInfo& info,
                                                    const SketchOptions& options,
                                                    const std::optional<SketchedTable>& place,
                                                    Control& control) {
  const absl::StatusOr<GivenFlags> flags =
      WithReadableFormatOf(options.flags, dataset->name(), info);
  if (!flags.ok()) return At(input::InputName(dataset->name()), flags.status());
  if (place && !flags->recipe.input.is_table())
    return At(dataset->name(),
              absl::InvalidArgumentError("this is no table; pass --format, or --exclude-tables"));
  const bool many = HasManyTables(dataset->kind(), flags->recipe.input);
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<Reading> readings,
                            ReadingsOf(std::move(dataset), flags->recipe));
  std::vector<Sketched> sketches;
  for (const Reading& reading : readings) {
    const std::string name = input::InputName(reading.dataset->name());
    std::optional<SketchedTable> table = place;
    if (const std::optional<input::TableOutline> outline = reading.dataset->table(); many)
      table = {outline->name, readings.size(), outline->on_path ? outline->schema : ""};
    absl::StatusOr<Sketched> sketched = SketchReading(reading, std::move(table), options, control);
    if (!sketched.ok()) return At(name, sketched.status());
    for (std::string& warning : sketched->warnings) warning = absl::StrCat(name, ": ", warning);
    sketches.push_back(*std::move(sketched));
  }
  return sketches;
}

absl::StatusOr<std::vector<Sketched>> SketchEachFile(input::Dataset& folder,
                                                     const SketchOptions& options,
                                                     Control& control) {
  absl::StatusOr<input::TableList> list = folder.Tables();
  if (!list.ok()) return At(folder.name(), list.status());
  AssumeNamedColumns(list->tables, options.flags.recipe.input.table.choice);
  CURVESUM_RETURN_IF_ERROR(
      At(folder.name(), RequireKnownNames(list->tables, options.flags.recipe.input)));
  if (list->tables.empty())
    return At(folder.name(), absl::InvalidArgumentError("it has no tables"));
  std::vector<Sketched> sketches;
  for (const input::TableOutline& table : list->tables) {
    absl::StatusOr<std::unique_ptr<input::Dataset>> file = folder.Table(table.name);
    if (!file.ok()) return At(folder.name() + table.suffix, file.status());
    SketchOptions own = options;
    own.flags = FlagsOfTable(options.flags, table);
    const input::DatasetInfo info = (*file)->Describe();
    CURVESUM_ASSIGN_OR_RETURN(
        std::vector<Sketched> one,
        SketchDataset(*std::move(file), info, own, SketchedTable{table.name, list->tables.size()},
                      control));
    sketches.push_back(std::move(one.front()));
  }
  return sketches;
}

}  // namespace

absl::StatusOr<Sketched> SketchSource(input::Source& source, const SketchOptions& options,
                                      Control& control) {
  const size_t capacity = options.capacity.value_or(sketch::kDefaultCapacity);
  CURVESUM_RETURN_IF_ERROR(sketch::CheckCapacity(capacity));
  CURVESUM_ASSIGN_OR_RETURN(
      const MultisetSum empty,
      sketch::EmptySum(options.suite.value_or(Suite()), options.flags.recipe.domain));
  MultisetSum sum = empty;
  Pass pass = {source, empty, options.threads, control};
  CURVESUM_ASSIGN_OR_RETURN(sketch::CellTable table,
                            pass.Sketch(sketch::CellsForCapacity(capacity), sum));
  return Sketched{
      {{sum, std::move(table), NotesOf(source.schema(), std::nullopt)}, source.schema()},
      std::move(pass.read.warnings)};
}

absl::StatusOr<std::vector<Sketched>> SketchNamed(const std::string& name,
                                                  input::FileOptions file_options,
                                                  const SketchOptions& options, Control& control) {
  absl::StatusOr<std::unique_ptr<input::Dataset>> dataset =
      input::Dataset::Find(name, FindingByName(options.flags, std::move(file_options), &control));
  absl::StatusOr<std::vector<Sketched>> sketches =
      dataset.ok() ? ReadStored(**dataset, options) : dataset.status();
  if (!sketches.ok()) return At(input::InputName(name), sketches.status());
  if (!sketches->empty()) return sketches;

  const input::DatasetInfo info = (*dataset)->Describe();
  if (HoldsSeparateTables(info, options.flags)) return SketchEachFile(**dataset, options, control);
  return SketchDataset(*std::move(dataset), info, options, std::nullopt, control);
}

}  // namespace curvesum::verify
