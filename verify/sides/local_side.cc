#include "curvesum/verify/sides/local_side.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/sides/sketch_file.h"
#include "curvesum/verify/sides/sketch_side.h"
#include "curvesum/verify/sides/source_side.h"

namespace curvesum::verify {
namespace {

class DatasetSide final : public SourceSide {
 public:
  DatasetSide(std::unique_ptr<input::Dataset> dataset, Control& control)
      : SourceSide(std::bind_front(&input::Dataset::Open, dataset.get()),
                   /*needs_calling_thread=*/false, control),
        dataset_(std::move(dataset)),
        info_(dataset_->Describe()),
        control_(control) {}

  Traits traits() const override { return {.info = info_}; }

  absl::StatusOr<input::TableList> Tables() override { return dataset_->Tables(); }

  absl::StatusOr<std::unique_ptr<Side>> Table(const std::string& name) override {
    CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<input::Dataset> table, dataset_->Table(name));
    return std::make_unique<DatasetSide>(std::move(table), control_);
  }

 private:
  std::unique_ptr<input::Dataset> dataset_;
  input::DatasetInfo info_;
  Control& control_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Side>> OpenLocalSide(const std::string& name,
                                                    const GivenFlags& flags,
                                                    input::FileOptions options, MemoryLimits memory,
                                                    Control& control) {
  options.spool = true;
  CURVESUM_ASSIGN_OR_RETURN(
      std::unique_ptr<input::Dataset> dataset,
      input::Dataset::Find(name, FindingByName(flags, std::move(options), &control)));
  CURVESUM_ASSIGN_OR_RETURN(const bool is_sketch, dataset->file() != nullptr
                                                      ? StartsLikeASketch(*dataset->file())
                                                      : false);
  if (!is_sketch) return std::make_unique<DatasetSide>(std::move(dataset), control);
  CURVESUM_ASSIGN_OR_RETURN(std::vector<DescribedSketch> sketches,
                            ReadSketches(*dataset->file(), memory.sketch_cells()));
  return SideOfSketches(std::move(sketches), flags.recipe.input.database);
}

}  // namespace curvesum::verify
