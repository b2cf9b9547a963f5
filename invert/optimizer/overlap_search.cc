#include "curvesum/invert/optimizer/overlap_search.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "curvesum/invert/optimizer/cost_model.h"

namespace curvesum::optimizer {
namespace {

using internal::PlanStep;

// Beyond the doublings that reach the target. No shortest chain up to kMaxDegree has more.
constexpr int kSpareSteps = 4;

class OverlapSearch {
 public:
  OverlapSearch(const OverlapProblem& problem, double bound, size_t max_states)
      : problem_(problem),
        max_steps_(std::bit_width(static_cast<unsigned>(problem.target)) - 1 + kSpareSteps),
        least_to_finish_(problem.target + 1),
        bound_(bound),
        states_left_(max_states) {
    // As if every smaller number had been made long ago.
    for (int a = problem.target - 1; a >= 1; --a) {
      double least = std::numeric_limits<double>::infinity();
      for (int b = 1; b <= a && a + b <= problem.target; ++b) {
        const double beside = (1 - problem.overlap) * LeastPower(a);
        const double power = b == a ? LeastPower(a) : std::min(LeastPower(b), beside);
        least = std::min(least, power + least_to_finish_[a + b]);
      }
      least_to_finish_[a] = problem.multiply + least;
    }
    Extend(0);
  }

  const std::vector<PlanStep>& best() const { return best_; }
  size_t states_left() const { return states_left_; }

 private:
  struct Value {
    int a;
    double ready_at;
  };

  double LeastPower(int b) const { return std::min(problem_.lookup, b * problem_.square); }

  // `total` is the work of steps_.
  void Extend(double total) {
    const Value last = values_.back();
    const double cost = Overlapped(total, last.ready_at, problem_.overlap);
    if (states_left_ == 0 || cost + least_to_finish_[last.a] >= bound_) return;
    --states_left_;
    if (last.a == problem_.target) {
      bound_ = cost * (1 - 1e-9);
      best_ = steps_;
      return;
    }
    const int steps_after = max_steps_ - static_cast<int>(steps_.size()) - 1;
    for (size_t i = values_.size(); steps_after >= 0 && i-- > 0;) {
      const Value other = values_[i];
      const int a = last.a + other.a;
      if (a > problem_.target) continue;
      if (a << steps_after < problem_.target) break;
      TrySteps(last, other, total);
      if (other.a != last.a) TrySteps(other, last, total);
    }
  }

  void TrySteps(Value base, Value factor, double total) {
    const int b = factor.a;
    const bool pays = problem_.lookup < b * problem_.square;
    const bool known = std::ranges::find(tables_, b) != tables_.end();
    if (known) return TryStep(base, factor, true, total);
    if (pays && std::cmp_less(tables_.size(), problem_.max_tables)) {
      tables_.push_back(b);
      TryStep(base, factor, true, total);
      tables_.pop_back();
    }
    TryStep(base, factor, false, total);
  }

  void TryStep(Value base, Value factor, bool table, double total) {
    const double power = table ? problem_.lookup : factor.a * problem_.square;
    const int a = base.a + factor.a;
    steps_.push_back({.a = a, .b = factor.a, .table = table});
    values_.push_back({a, std::max(base.ready_at + power, factor.ready_at) + problem_.multiply});
    Extend(total + power + problem_.multiply);
    values_.pop_back();
    steps_.pop_back();
  }

  OverlapProblem problem_;
  int max_steps_;
  std::vector<double> least_to_finish_;  // from each value
  double bound_;
  size_t states_left_;
  std::vector<Value> values_ = {{1, 0}};
  std::vector<int> tables_;
  std::vector<PlanStep> steps_;
  std::vector<PlanStep> best_;
};

}  // namespace

std::vector<PlanStep> FastestOverlappingChain(const OverlapProblem& problem, double bound,
                                              size_t max_states, SearchStatistics& statistics) {
  const OverlapSearch search(problem, bound, max_states);
  ++statistics.searches;
  statistics.states_expanded += max_states - search.states_left();
  return search.best();
}

}  // namespace curvesum::optimizer
