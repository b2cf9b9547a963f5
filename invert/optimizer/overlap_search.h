// Branch and bound over addition chains whose steps overlap.
//
// With overlap, the cost of a step depends on when its operands are ready, which A*'s relaxed
// chains do not know. This search keeps to chains in which every step takes the last value, and
// which have few more steps than doubling needs. A step may square either operand. Squaring the
// older one needs a table of its own, but can run beside the step before.

#ifndef CURVESUM_INVERT_OPTIMIZER_OVERLAP_SEARCH_H_
#define CURVESUM_INVERT_OPTIMIZER_OVERLAP_SEARCH_H_

#include <cstddef>
#include <vector>

#include "curvesum/invert/internal/plan.h"
#include "curvesum/invert/optimizer/search.h"

namespace curvesum::optimizer {

struct OverlapProblem {
  int target = 0;
  double multiply = 0;
  double square = 0;
  double lookup = 0;
  double overlap = 0;
  int max_tables = 0;
};

// The steps of the fastest such chain that it finds below `bound`, or none. It stops after
// `max_states` states, and adds its work to `statistics`. Requires a target above 1.
std::vector<internal::PlanStep> FastestOverlappingChain(const OverlapProblem& problem, double bound,
                                                        size_t max_states,
                                                        SearchStatistics& statistics);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_OVERLAP_SEARCH_H_
