// What `measure` and `tune` share: the scope of the work, and talking to the user.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_SCOPE_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_SCOPE_H_

#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/optimizer/measure/commands.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/optimizer/measure/timing.h"

namespace curvesum::optimizer {

// The keys of each back end. Those are timed apart, which bounds the memory for tables.
absl::StatusOr<std::vector<std::vector<internal::PlanKey>>> KeysByBackend(
    const MeasureScope& scope);

// For work on `keys` that takes `seconds` for each field, and shows its progress after `activity`.
TimingOptions WithProgress(std::string_view activity, std::span<const internal::PlanKey> keys,
                           double seconds);

// MeasureCosts, with progress, and a warning if the machine is too noisy to trust.
CostFile MeasureAloud(std::span<const internal::PlanKey> keys, double seconds);

// To standard output.
absl::Status PrintResult(std::string_view text);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_SCOPE_H_
