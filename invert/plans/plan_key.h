#ifndef CURVESUM_INVERT_PLANS_PLAN_KEY_H_
#define CURVESUM_INVERT_PLANS_PLAN_KEY_H_

#include <array>
#include <compare>
#include <string>
#include <string_view>

#include "absl/status/status.h"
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

// For messages, as in "avx2, GF(2^233), lanes".
std::string Describe(const PlanKey& key);

// Fails, listing them, unless GF(2^m) is one of kFields.
absl::Status CheckField(int m);

// Whose default plans serve `backend`, the best first: its own, those of the measured back end with
// the same lanes and the same kind of bit matrices, and portable's.
std::array<Backend, 3> LendersOfDefaults(Backend backend);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_PLAN_KEY_H_
