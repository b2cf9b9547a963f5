#ifndef CURVESUM_INVERT_OPTIMIZER_COST_SOURCE_H_
#define CURVESUM_INVERT_OPTIMIZER_COST_SOURCE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"

namespace curvesum::optimizer {

// The flags --costs, --backend and --use.
struct CostSource {
  std::optional<std::string> path;
  // By default the file's only one, or else the active one.
  std::optional<internal::Backend> backend;
  internal::PlanUse use = internal::PlanUse::kVariableTime;
};

// The costs of `fields` for one back end and use, and of at least one field: none means all that
// there are. With no path it measures them, for `seconds` each.
absl::StatusOr<CostFile> LoadCosts(const CostSource& source, std::vector<int> fields,
                                   double seconds = 0);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_COST_SOURCE_H_
