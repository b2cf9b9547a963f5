// How invert/plans/default.json follows from the cost files in invert/plans/costs.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_

#include <string>

#include "absl/status/statusor.h"
#include "curvesum/invert/plans/plans_file.h"

namespace curvesum::optimizer {

// For each entry of the *.json cost files in `folder`, the plan that the model finds fastest among
// those that take no more memory than the paper's Haswell plan. That plan is one of them, so a
// default is never predicted to be slower. It times nothing, and always gives the same result.
absl::StatusOr<internal::PlansFile> DeriveDefaultPlans(const std::string& folder);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_
