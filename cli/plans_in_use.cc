#include "curvesum/cli/plans_in_use.h"

namespace curvesum::cli {

std::vector<PlanInUse> PlansInUse() {
  const internal::Backend backend = internal::ActiveBackendOrDie();
  std::vector<PlanInUse> plans;
  for (const internal::FieldSpec& field : internal::kFields) {
    if (!HasField(backend, field.m)) continue;
    for (const internal::PlanUse use : internal::kPlanUses) {
      const internal::PlanKey key = {backend, field.m, use};
      plans.push_back({key, BuiltInPlan(backend, field.m, use), OriginOf(key)});
    }
  }
  return plans;
}

}  // namespace curvesum::cli
