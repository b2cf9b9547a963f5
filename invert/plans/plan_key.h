#ifndef CURVESUM_INVERT_PLANS_PLAN_KEY_H_
#define CURVESUM_INVERT_PLANS_PLAN_KEY_H_

#include <compare>
#include <string_view>

#include "curvesum/field/internal/dispatch.h"
#include "curvesum/invert/internal/plan.h"

namespace curvesum::internal {

inline constexpr PlanUse kPlanUses[kPlanUseCount] = {PlanUse::kConstantTime, PlanUse::kVariableTime,
                                                     PlanUse::kLanes};

constexpr std::string_view NameOf(PlanUse use) {
  constexpr std::string_view kNames[kPlanUseCount] = {"constant-time", "variable-time", "lanes"};
  return kNames[static_cast<int>(use)];
}

// What has costs and a plan of its own.
struct PlanKey {
  Backend backend = Backend::portable;
  int m = 0;
  PlanUse use = PlanUse::kConstantTime;

  friend auto operator<=>(const PlanKey&, const PlanKey&) = default;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_PLAN_KEY_H_
