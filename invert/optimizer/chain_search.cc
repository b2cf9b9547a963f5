#include "curvesum/invert/optimizer/chain_search.h"

#include <algorithm>
#include <cstdint>
#include <queue>
#include <tuple>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace curvesum::optimizer {
namespace {

using internal::PlanStep;

// A chain, as its last step and the state before it. State 0 is the empty chain.
struct State {
  uint32_t parent;
  uint16_t a;
  uint16_t b : 15;
  uint16_t table : 1;
};

struct OpenState {
  Ticks estimate;  // of the whole chain
  uint32_t index;

  // Among equals the newest goes first, which heads for the target.
  friend bool operator<(const OpenState& x, const OpenState& y) {
    return std::tie(y.estimate, x.index) < std::tie(x.estimate, y.index);
  }
};

class AStar {
 public:
  AStar(const ChainProblem& problem, Ticks bound, RelaxedChains& relaxed,
        SearchStatistics& statistics)
      : problem_(problem),
        bound_(bound),
        relaxed_(relaxed),
        statistics_(statistics),
        facts_(problem.target + 1) {}

  absl::StatusOr<std::vector<PlanStep>> Run(size_t max_states) {
    states_.push_back({.parent = 0, .a = 1, .b = 0, .table = false});
    open_.push({relaxed_.CostToFinish({}), 0});
    while (!open_.empty() && open_.top().estimate < bound_) {
      if (states_.size() > max_states) {
        return absl::ResourceExhaustedError(
            absl::StrCat("the search outgrew its limit of ", max_states, " states"));
      }
      const uint32_t index = open_.top().index;
      open_.pop();
      Load(index);
      Expand();
    }
    if (best_ == 0) return std::vector<PlanStep>();
    Load(best_);
    return steps_;
  }

 private:
  // What the loaded chain has to do with one number.
  struct Facts {
    bool made = false;
    bool has_table = false;
    // The cheapest way to make it next without a new table, or b = 0.
    int b = 0;
  };

  Ticks SquaringCost(int b, bool table) const {
    return table ? problem_.lookup : b * problem_.square;
  }
  Ticks SquaringCost(int b) const { return SquaringCost(b, facts_[b].has_table); }

  // Makes that state the one that the members below describe.
  void Load(uint32_t index) {
    for (const int value : values_) facts_[value] = {};
    loaded_ = index;
    steps_.clear();
    for (; index != 0; index = states_[index].parent) {
      steps_.push_back({states_[index].a, states_[index].b, states_[index].table != 0});
    }
    std::ranges::reverse(steps_);
    values_.assign(1, 1);
    summary_ = {};
    cost_ = 0;
    for (const PlanStep& step : steps_) {
      values_.push_back(step.a);
      summary_ = After(step);
      cost_ += problem_.multiply + SquaringCost(step.b, step.table);
      facts_[step.b].has_table |= step.table;
    }
    for (const int value : values_) facts_[value].made = true;
  }

  ChainSummary After(const PlanStep& step) const {
    return {.value = step.a,
            .largest_table = std::max(summary_.largest_table, step.table ? step.b : 0),
            .tables = summary_.tables + (step.table && !facts_[step.b].has_table),
            .steps = summary_.steps + 1};
  }

  // Calls visit(a) for each a = base + b that may come next.
  template <class Visit>
  void ForEachSum(int b, Visit visit) const {
    for (auto base = values_.rbegin(); base != values_.rend(); ++base) {
      const int a = *base + b;
      if (a <= summary_.value) break;
      if (a <= problem_.target) visit(a);
    }
  }

  bool MayOpenTable(int b) const {
    if (summary_.tables == problem_.max_tables || SquaringCost(b) <= problem_.lookup) return false;
    return std::ranges::none_of(steps_, [&](const PlanStep& step) {
      return step.a > b && facts_[step.a - b].made &&
             SquaringCost(step.b, step.table) > problem_.lookup;
    });
  }

  void Expand() {
    ++statistics_.states_expanded;
    sums_.clear();
    for (const int b : values_) {
      ForEachSum(b, [&](int a) {
        int& cheapest = facts_[a].b;
        if (cheapest == 0) sums_.push_back(a);
        if (cheapest == 0 || SquaringCost(b) < SquaringCost(cheapest)) cheapest = b;
      });
    }
    for (const int b : values_) {
      if (!MayOpenTable(b)) continue;
      ForEachSum(b, [&](int a) {
        if (problem_.lookup < SquaringCost(facts_[a].b)) Offer({a, b, true});
      });
    }
    for (const int a : sums_) {
      const int b = facts_[a].b;
      Offer({a, b, facts_[b].has_table});
      facts_[a].b = 0;
    }
  }

  // Keeps the loaded chain with one more step, unless it cannot beat the bound.
  void Offer(const PlanStep& step) {
    Ticks estimate = cost_ + problem_.multiply + SquaringCost(step.b, step.table);
    if (estimate >= bound_) return;
    ++statistics_.heuristic_calls;
    estimate += relaxed_.CostToFinish(After(step));
    if (estimate >= bound_) return;
    ++statistics_.states_stored;
    const auto index = static_cast<uint32_t>(states_.size());
    states_.push_back({.parent = loaded_,
                       .a = static_cast<uint16_t>(step.a),
                       .b = static_cast<uint16_t>(step.b),
                       .table = step.table});
    if (step.a == problem_.target) {
      best_ = index;
      bound_ = estimate;
    } else {
      open_.push({estimate, index});
    }
  }

  const ChainProblem problem_;
  Ticks bound_;
  RelaxedChains& relaxed_;
  SearchStatistics& statistics_;
  std::vector<State> states_;
  std::priority_queue<OpenState> open_;
  uint32_t best_ = 0;  // the cheapest whole chain so far, whose cost is the bound

  uint32_t loaded_ = 0;
  std::vector<PlanStep> steps_;
  std::vector<int> values_;
  ChainSummary summary_;
  Ticks cost_ = 0;
  std::vector<Facts> facts_;
  std::vector<int> sums_;
};

}  // namespace

absl::StatusOr<std::vector<PlanStep>> CheapestChain(const ChainProblem& problem, Ticks bound,
                                                    size_t max_states,
                                                    SearchStatistics& statistics) {
  ++statistics.searches;
  RelaxedChains relaxed(problem);
  // Under a loose bound most stored states are never expanded. So the bound starts low and rises,
  // by about one small step at a time, which multiplies the work and so makes the repeats cheap.
  const Ticks least = relaxed.CostToFinish({});
  const Ticks small_step = problem.multiply + problem.square;
  for (Ticks gap = small_step + 1;; gap += std::max(small_step, gap / 4)) {
    const Ticks trial = std::min(least + gap, bound);
    absl::StatusOr<std::vector<PlanStep>> steps =
        AStar(problem, trial, relaxed, statistics).Run(max_states);
    if (!steps.ok() || !steps->empty() || trial == bound) return steps;
  }
}

}  // namespace curvesum::optimizer
