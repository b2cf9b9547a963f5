// How invert/plans/default.json follows from the cost files in invert/plans/costs.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_

#include <string>

#include "absl/status/statusor.h"
#include "curvesum/invert/plans/plans_file.h"

namespace curvesum::optimizer {

// The paper's Haswell plan, with bit matrices if the use allows no tables.
internal::Plan PaperPlanFor(const internal::PlanKey& key);

// A plan for each entry of the *.json cost files in `folder`: the one that the model finds fastest
// within the memory of the paper's tables, or the paper's own unless that is clearly slower. It
// times nothing, and always gives the same result.
absl::StatusOr<internal::PlansFile> DeriveDefaultPlans(const std::string& folder);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_DEFAULT_PLANS_H_
