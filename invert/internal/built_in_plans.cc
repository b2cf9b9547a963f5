#include "curvesum/invert/internal/built_in_plans.h"

#include "curvesum/invert/plans/embedded.h"

namespace curvesum::internal {
namespace {

const EmbeddedPlan* Find(const EmbeddedPlans& file, PlanKey key) {
  key.backend = SourceOf(key.backend);
  for (const EmbeddedPlan& plan : file.plans) {
    if (plan.key == key) return &plan;
  }
  return nullptr;
}

const EmbeddedPlan& FindDefault(const PlanKey& key, Vendor vendor) {
  const EmbeddedPlan* plan = vendor == Vendor::kIntel ? Find(kIntelPlans, key) : nullptr;
  for (const Backend backend : LendersOfDefaults(key.backend)) {
    if (plan == nullptr) plan = Find(kDefaultPlans, {backend, key.m, key.use});
  }
  if (plan == nullptr) Die("no plan for this field");
  return *plan;
}

Plan Copy(const EmbeddedPlan& plan) {
  return {.block_bits = plan.block_bits, .steps = {plan.steps.begin(), plan.steps.end()}};
}

}  // namespace

Plan BuiltInPlan(Backend backend, int m, PlanUse use) {
  const PlanKey key = {backend, m, use};
  const EmbeddedPlan* chosen = Find(kChosenPlans, key);
  return Copy(chosen != nullptr ? *chosen : FindDefault(key, VendorOfThisCpu()));
}

Plan DefaultPlan(const PlanKey& key, Vendor vendor) { return Copy(FindDefault(key, vendor)); }

PlanOrigin OriginOf(const PlanKey& key) {
  if (const EmbeddedPlan* chosen = Find(kChosenPlans, key)) return {kChosenPlans.file, chosen->cpu};
  return {.file = {}, .cpu = FindDefault(key, VendorOfThisCpu()).cpu};
}

}  // namespace curvesum::internal
