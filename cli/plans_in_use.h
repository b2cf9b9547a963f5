#ifndef CURVESUM_CLI_PLANS_IN_USE_H_
#define CURVESUM_CLI_PLANS_IN_USE_H_

#include <vector>

#include "curvesum/invert/internal/built_in_plans.h"

namespace curvesum::cli {

struct PlanInUse {
  internal::PlanKey key;
  internal::Plan plan;
  internal::PlanOrigin origin;
};

// The inversion plans of the active back end, by field and use. Requires that BackendName() is OK.
std::vector<PlanInUse> PlansInUse();

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_PLANS_IN_USE_H_
