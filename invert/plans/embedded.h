// Plans files as constant data, which embed_plans writes during the build.

#ifndef CURVESUM_INVERT_PLANS_EMBEDDED_H_
#define CURVESUM_INVERT_PLANS_EMBEDDED_H_

#include <span>
#include <string_view>

#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::internal {

struct EmbeddedPlan {
  PlanKey key;
  std::string_view cpu;
  int block_bits;
  std::span<const PlanStep> steps;
};

struct EmbeddedPlans {
  std::string_view file;
  std::span<const EmbeddedPlan> plans;
};

extern const EmbeddedPlans kDefaultPlans;
// The defaults that differ on Intel's CPUs.
extern const EmbeddedPlans kIntelPlans;
// Those of the file that --//invert/plans:file names.
extern const EmbeddedPlans kChosenPlans;

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_EMBEDDED_H_
