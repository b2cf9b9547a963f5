// The plans that this build inverts with. An emulated back end has those of SourceOf(backend).
// Every function requires that GF(2^m) is one of kFields.

#ifndef CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_
#define CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_

#include <string_view>

#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::internal {

// The plan in the file that --//invert/plans:file names, or else the default.
Plan BuiltInPlan(Backend backend, int m, PlanUse use);

// The plan in invert/plans/default.json. Where that has none, LendersOfDefaults says whose it is.
// For Intel, invert/plans/intel.json comes first.
Plan DefaultPlan(const PlanKey& key, Vendor vendor = VendorOfThisCpu());

struct PlanOrigin {
  std::string_view file;  // empty for a default
  std::string_view cpu;   // that the plan was chosen for
};

// Where BuiltInPlan's result came from.
PlanOrigin OriginOf(const PlanKey& key);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_BUILT_IN_PLANS_H_
