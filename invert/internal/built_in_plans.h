#ifndef CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_
#define CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_

#include "curvesum/field/internal/dispatch.h"
#include "curvesum/invert/internal/plan.h"

namespace curvesum::internal {

// The plan that this build inverts with. Requires that GF(2^m) is one of kFields.
Plan BuiltInPlan(Backend backend, int m, PlanUse use);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_
