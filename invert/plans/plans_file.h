// The JSON file that holds plans. docs/inversion.md has the format. Only tools read it.

#ifndef CURVESUM_INVERT_PLANS_PLANS_FILE_H_
#define CURVESUM_INVERT_PLANS_PLANS_FILE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::internal {

struct PlanEntry {
  std::string cpu;  // that the plan was chosen for: any text
  Plan plan;

  friend bool operator==(const PlanEntry&, const PlanEntry&) = default;
};

using PlansFile = std::map<PlanKey, PlanEntry>;

// Fails, naming the place and the cause, unless every plan passes ValidatePlan. The back ends need
// not be ones that this machine can run.
absl::StatusOr<PlansFile> ParsePlansFile(std::string_view json);

std::string FormatPlansFile(const PlansFile& file);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_PLANS_PLANS_FILE_H_
