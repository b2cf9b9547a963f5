#include "curvesum/verify/diff/sketching.h"

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/sides/passes.h"

namespace curvesum::verify {
namespace {

absl::StatusOr<Sketched> Conformed(DescribedSketch stored, const input::Flags& flags,
                                   const SketchOptions& options) {
  sketch::Contents& contents = stored.contents;
  const std::string& domain = flags.has("domain") ? flags["domain"].front() : contents.sum.domain();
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

absl::StatusOr<Sketched> SketchTable(const Operand& operand, std::optional<SketchedTable> table,
                                     const SketchOptions& options, Control& control) {
  const input::InputOptions reading = operand.flags.options();
  CURVESUM_ASSIGN_OR_RETURN(const std::unique_ptr<input::Source> source,
                            operand.side.dataset->Open(reading, options.threads));
  const size_t capacity = options.capacity.value_or(sketch::kDefaultCapacity);
  CURVESUM_RETURN_IF_ERROR(sketch::CheckCapacity(capacity));
  CURVESUM_ASSIGN_OR_RETURN(const MultisetSum empty,
                            sketch::EmptySum(options.suite.value_or(Suite()), reading.domain));
  MultisetSum sum = empty;
  Pass pass = {*source, empty, options.threads, control};
  CURVESUM_ASSIGN_OR_RETURN(sketch::CellTable cells,
                            pass.Sketch(sketch::CellsForCapacity(capacity), sum));
  std::optional<input::Flags> flags;
  if (operand.side.info.kind != input::DatasetInfo::Kind::kMemory) flags = operand.flags;
  return Sketched{{{sum, std::move(cells), NotesOf(source->schema(), flags, table)},
                   source->schema(),
                   flags,
                   table},
                  std::move(pass.read.warnings)};
}

}  // namespace

absl::StatusOr<std::vector<Sketched>> SketchOperand(const Operand& operand,
                                                    const SketchOptions& options,
                                                    Control& control) {
  std::vector<Sketched> sketches;
  const auto add = [&](const Operand& source, absl::StatusOr<Sketched> sketched) {
    const std::string name = input::InputName(source.name);
    CURVESUM_RETURN_IF_ERROR(At(name, sketched.status()));
    for (std::string& warning : sketched->warnings) warning = absl::StrCat(name, ": ", warning);
    sketches.push_back(*std::move(sketched));
    return absl::OkStatus();
  };
  absl::StatusOr<std::vector<DescribedSketch>> stored =
      ReadSketches(operand.side.dataset->file(), SIZE_MAX);
  CURVESUM_RETURN_IF_ERROR(At(input::InputName(operand.name), stored.status()));
  for (DescribedSketch& each : *stored)
    CURVESUM_RETURN_IF_ERROR(add(operand, Conformed(std::move(each), operand.flags, options)));
  if (!sketches.empty()) return sketches;

  CURVESUM_ASSIGN_OR_RETURN(const Job job, Job::Of(operand, Job::Expand::kDatabasesAndFolders));
  for (const TablePair& table : job.tables()) {
    CURVESUM_ASSIGN_OR_RETURN(const Operand part, job.Open(table));
    std::optional<SketchedTable> place;
    if (job.has_many_tables())
      place = {table.name, job.tables().size(), part.table->on_path ? part.table->schema : ""};
    CURVESUM_RETURN_IF_ERROR(add(part, SketchTable(part, place, options, control)));
  }
  return sketches;
}

}  // namespace curvesum::verify
