// Measured costs, and the JSON file that holds them. docs/inversion.md has the format.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_COST_FILE_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_COST_FILE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/invert/optimizer/cost_model.h"
#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::optimizer {

// In nanoseconds, and for a whole pack if the use is kLanes.
struct Costs {
  CostModel model;
  // What every inversion takes besides its steps: the call, the final squaring and the reduction.
  // A plan's predicted cost plus this is what TimePlans should find.
  double overhead = 0;
  // The half-width of the timings' confidence intervals, as a share of their medians: the median.
  double uncertainty = 0;

  friend bool operator==(const Costs&, const Costs&) = default;
};

struct CostFile {
  std::string cpu;  // any text
  std::map<internal::PlanKey, Costs> costs;

  friend bool operator==(const CostFile&, const CostFile&) = default;
};

// Fails, naming the place and the cause, unless every model passes ValidateCostModel. The back ends
// need not be ones that this machine can run.
absl::StatusOr<CostFile> ParseCostFile(std::string_view json);

// The same for the file at `path`, which errors name.
absl::StatusOr<CostFile> ReadCostFile(const std::string& path);

std::string FormatCostFile(const CostFile& file);

// Fails, saying what the file does hold, if it has no such entry.
absl::StatusOr<Costs> CostsFor(const CostFile& file, const internal::PlanKey& key);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_COST_FILE_H_
