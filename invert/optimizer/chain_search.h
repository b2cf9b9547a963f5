// A* over addition chains (section 6 of the paper), for one look-up cost and one limit on tables.
//
// The paper lets the look-up cost rise along a path, as tables are added. That cost never falls, so
// the optimum is also the best of one search for each number of tables n, with the cost fixed at
// that of n. Each of those is far smaller, and its result bounds the others. A fixed cost also
// allows these rules, none of which loses every optimal chain:
//
//   - Of the ways to make a value without a new table, only a cheapest is tried.
//   - A table is opened only where it beats that way, since it can as well be opened later.
//   - A table is not opened if it would have made an earlier step cheaper.
//
// Then hardly any two paths lead to the same values and tables, so no set of closed states is kept.

#ifndef CURVESUM_INVERT_OPTIMIZER_CHAIN_SEARCH_H_
#define CURVESUM_INVERT_OPTIMIZER_CHAIN_SEARCH_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/internal/plan.h"
#include "curvesum/invert/optimizer/relaxed_chain.h"
#include "curvesum/invert/optimizer/search.h"

namespace curvesum::optimizer {

// The steps of a cheapest chain, or none if no chain costs less than `bound`. Adds its work to
// `statistics`. Fails rather than hold more than `max_states` states. Requires a target above 1.
absl::StatusOr<std::vector<internal::PlanStep>> CheapestChain(const ChainProblem& problem,
                                                              Ticks bound, size_t max_states,
                                                              SearchStatistics& statistics);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_CHAIN_SEARCH_H_
