#include "curvesum/invert/plans_in_use.h"

#include "curvesum/invert/internal/built_in_plans.h"

namespace curvesum {
namespace {

PlanInUse Describe(const internal::PlanKey& key) {
  const internal::Plan plan = BuiltInPlan(key.backend, key.m, key.use);
  const internal::PlanOrigin origin = OriginOf(key);
  PlanInUse described = {
      .field = key.m,
      .use = std::string(NameOf(key.use)),
      .file = std::string(origin.file),
      .cpu = std::string(origin.cpu),
      .block_bits = plan.block_bits,
      .stored_maps = static_cast<int>(TablesOf(plan).size()),
      .steps = {},
  };
  for (const internal::PlanStep& step : plan.steps) {
    described.steps.push_back({.a = step.a, .b = step.b, .table = step.table});
  }
  return described;
}

}  // namespace

std::vector<PlanInUse> PlansInUse() {
  const internal::Backend backend = internal::ActiveBackendOrDie();
  std::vector<PlanInUse> plans;
  for (const internal::FieldSpec& field : internal::kFields) {
    if (!HasField(backend, field.m)) continue;
    for (const internal::PlanUse use : internal::kPlanUses) {
      plans.push_back(Describe({backend, field.m, use}));
    }
  }
  return plans;
}

}  // namespace curvesum
