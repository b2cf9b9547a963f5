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
#include "curvesum/verify/diff/passes.h"
#include "curvesum/verify/readings.h"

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
      input::Dataset::Find(name, std::move(file_options));
  absl::StatusOr<std::vector<Sketched>> sketches =
      dataset.ok() ? ReadStored(**dataset, options) : dataset.status();
  if (!sketches.ok()) return At(input::InputName(name), sketches.status());
  if (!sketches->empty()) return sketches;

  const Recipe recipe = WithFormatOf(options.flags, name, (*dataset)->TakeSurvey()).recipe;
  const bool many = HasManyTables((*dataset)->kind(), recipe.input);
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<Reading> readings,
                            ReadingsOf(*std::move(dataset), recipe));
  for (const Reading& reading : readings) {
    const std::string place = input::InputName(reading.dataset->name());
    std::optional<SketchedTable> table;
    if (many) table = {*reading.dataset->table(), readings.size()};
    absl::StatusOr<Sketched> sketched = SketchReading(reading, std::move(table), options, control);
    if (!sketched.ok()) return At(place, sketched.status());
    for (std::string& warning : sketched->warnings) warning = absl::StrCat(place, ": ", warning);
    sketches->push_back(*std::move(sketched));
  }
  return sketches;
}

}  // namespace curvesum::verify
