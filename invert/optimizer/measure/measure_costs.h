// Finds the costs of the model by timing the interpreter, after section 5 of Maitin-Shepard,
// "Optimal software-implemented Itoh-Tsujii inversion".

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_MEASURE_COSTS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_MEASURE_COSTS_H_

#include <span>

#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/optimizer/measure/timing.h"

namespace curvesum::optimizer {

// Look-ups are timed with 1 to this many maps.
inline constexpr size_t kMeasuredMaps = 6;

// The result passes ValidateCostModel however noisy the machine is. Requires keys that
// CheckRunnable accepts.
CostFile MeasureCosts(std::span<const internal::PlanKey> keys, const TimingOptions& options);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_MEASURE_COSTS_H_
