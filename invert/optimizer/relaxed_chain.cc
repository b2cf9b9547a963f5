#include "curvesum/invert/optimizer/relaxed_chain.h"

#include <algorithm>
#include <bit>

namespace curvesum::optimizer {
namespace {

// The fewest doublings that take `from` to `to` or beyond.
int Doublings(int from, int to) { return std::bit_width(static_cast<unsigned>((to - 1) / from)); }

}  // namespace

RelaxedChains::RelaxedChains(const ChainProblem& problem)
    : problem_(problem), starts_(problem.max_tables + 1, {problem.target}) {
  for (int tables = 1; tables <= problem.max_tables; ++tables) {
    // Each further look-up goes to the table with the smallest factor q.
    int growth = 1;
    for (int lookups = 0; lookups < problem.max_steps && growth < problem.target; ++lookups) {
      const int q = 1 + lookups / tables;
      growth = growth / q * (q + 1);
      starts_[tables].push_back((problem.target + growth - 1) / growth);
    }
  }
}

Ticks RelaxedChains::CostToFinish(const ChainSummary& chain) {
  uint64_t key = 0;
  for (const int part : {chain.value, chain.largest_table, chain.tables, chain.steps}) {
    key = key << 16 | part;
  }
  const auto [entry, is_new] = memo_.try_emplace(key);
  if (is_new) entry->second = Compute(chain);
  return entry->second;
}

Ticks RelaxedChains::Compute(const ChainSummary& chain) const {
  const std::vector<int>& starts = starts_[problem_.max_tables - chain.tables];
  const int steps_left = problem_.max_steps - chain.steps;
  const int most_lookups = std::min(steps_left, static_cast<int>(starts.size()) - 1);
  Ticks best = kUnreachable;
  for (int lookups = 0; lookups <= most_lookups; ++lookups) {
    const Ticks phase3 = lookups * (problem_.multiply + problem_.lookup);
    if (phase3 >= best) break;
    best = std::min(best, phase3 + CostToReach(starts[lookups], chain, steps_left - lookups));
  }
  return best;
}

Ticks RelaxedChains::CostToReach(int goal, const ChainSummary& chain, int max_steps) const {
  Ticks best = kUnreachable;
  for (int lookups = 0; lookups <= max_steps; ++lookups) {
    const int value = chain.value + lookups * chain.largest_table;
    const Ticks phase1 = lookups * (problem_.multiply + problem_.lookup);
    if (value >= goal) return std::min(best, phase1);
    if (const int direct = Doublings(value, goal); lookups + direct <= max_steps) {
      best = std::min(best, phase1 + direct * problem_.multiply + (goal - value) * problem_.square);
    }
    if (chain.largest_table == 0) break;
  }
  return best;
}

}  // namespace curvesum::optimizer
