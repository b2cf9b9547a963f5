// The search's lower bound: the cost of the cheapest relaxed chain (section 6.3 of the paper).
//
// A relaxed chain may add to its largest value any b that is no larger, whether or not it has made
// b, and may end above the target. So all that matters of its past is its largest value a and its
// largest table t. By the paper's lemma 1, a cheapest one has three phases:
//
//   1. u look-ups in the table t, which lead to a + u t;
//   2. direct squarings, in as few steps as doubling allows, which lead to some w;
//   3. look-ups in new tables. A table made at w and used q - 1 times leads to q w, so a given
//      number of look-ups goes furthest when it is spread evenly over the tables.
//
// The paper tries only the largest u, and leaves w mod t for phase 2 where (w - a) mod t remains.
// Both can overestimate, which loses optimality. Here every u is tried.

#ifndef CURVESUM_INVERT_OPTIMIZER_RELAXED_CHAIN_H_
#define CURVESUM_INVERT_OPTIMIZER_RELAXED_CHAIN_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace curvesum::optimizer {

// Costs are whole numbers inside the search, so that ties are exact and results reproducible.
using Ticks = int64_t;
inline constexpr Ticks kUnreachable = Ticks{1} << 61;

// To reach `target` with at most `max_tables` tables, whose look-ups all cost the same.
// Requires a target below 2^16, and positive costs that keep every chain below kUnreachable.
struct ChainProblem {
  int target = 0;
  Ticks multiply = 0;
  Ticks square = 0;
  Ticks lookup = 0;
  int max_tables = 0;
  int max_steps = 0;
};

struct ChainSummary {
  int value = 1;          // the largest
  int largest_table = 0;  // or 0 for none
  int tables = 0;
  int steps = 0;
};

class RelaxedChains {
 public:
  explicit RelaxedChains(const ChainProblem& problem);

  // No way to finish such a chain costs less. kUnreachable if too few steps are left. Memoised.
  Ticks CostToFinish(const ChainSummary& chain);

 private:
  Ticks Compute(const ChainSummary& chain) const;
  // Phases 1 and 2.
  Ticks CostToReach(int goal, const ChainSummary& chain, int max_steps) const;

  ChainProblem problem_;
  // [n][x] is the least w from which x look-ups in at most n new tables reach the target.
  std::vector<std::vector<int>> starts_;
  absl::flat_hash_map<uint64_t, Ticks> memo_;
};

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_RELAXED_CHAIN_H_
