#include "curvesum/invert/optimizer/search.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/invert/internal/kernels.h"
#include "curvesum/invert/optimizer/chain_search.h"
#include "curvesum/invert/optimizer/overlap_search.h"
#include "curvesum/invert/optimizer/relaxed_chain.h"

namespace curvesum::optimizer {
namespace {

using internal::Plan;
using internal::PlanStep;

constexpr double kNoBound = std::numeric_limits<double>::infinity();
// Costs that differ by less than this fraction are taken as equal.
constexpr double kTolerance = 1e-10;

// Room for some tables of one kind. Each budget is one search.
struct Budget {
  int block_bits = 0;
  int tables = 0;
  size_t bytes = 0;
  double lookup = 0;
  double overlap = 0;
};

// Every budget within `max_bytes`, smallest first. The first has no tables.
std::vector<Budget> Budgets(const CostModel& costs, std::optional<size_t> max_bytes = {}) {
  std::vector<Budget> budgets(1);
  for (const TableKind& kind : costs.tables) {
    for (size_t n = 1; n <= kind.lookup_costs.size(); ++n) {
      if (max_bytes && n * kind.bytes > *max_bytes) break;
      budgets.push_back({kind.block_bits, static_cast<int>(n), n * kind.bytes,
                         kind.lookup_costs[n - 1], kind.overlap});
    }
  }
  std::ranges::stable_sort(budgets, {}, &Budget::bytes);
  return budgets;
}

// Runs the searches of one field under one valid model.
class Searcher {
 public:
  Searcher(int m, CostModel costs, size_t max_states = SearchOptions().max_states)
      : m_(m),
        costs_(std::move(costs)),
        max_states_(max_states),
        // The dearer of multiply and square gets 41 bits, so no chain comes near kUnreachable.
        scale_(40 - std::ilogb(std::max(costs_.multiply, costs_.square))) {}

  const SearchStatistics& statistics() const { return statistics_; }

  // No plan within `budget` costs less, apart from overlap.
  double LowerBound(const Budget& budget) const {
    return std::ldexp(RelaxedChains(ProblemOf(budget)).CostToFinish({}), -scale_);
  }

  // The cheapest plan within `budget`, if it costs less than `bound`.
  absl::StatusOr<std::optional<Candidate>> Cheapest(const Budget& budget, double bound) {
    absl::StatusOr<std::vector<PlanStep>> steps =
        CheapestChain(ProblemOf(budget), ToTicks(bound), max_states_, statistics_);
    if (!steps.ok()) return steps.status();
    std::optional<Candidate> best = Priced(*std::move(steps), budget);
    if (budget.overlap == 0) return best;
    const OverlapProblem problem = {.target = m_ - 1,
                                    .multiply = costs_.multiply,
                                    .square = costs_.square,
                                    .lookup = budget.lookup,
                                    .overlap = budget.overlap,
                                    .max_tables = budget.tables};
    if (best) bound = best->cost * (1 - kTolerance);
    std::optional<Candidate> faster =
        Priced(FastestOverlappingChain(problem, bound, max_states_, statistics_), budget);
    return faster && faster->cost < bound ? faster : best;
  }

 private:
  std::optional<Candidate> Priced(std::vector<PlanStep> steps, const Budget& budget) const {
    if (steps.empty()) return std::nullopt;
    Plan plan = {.steps = std::move(steps)};
    if (!TablesOf(plan).empty()) plan.block_bits = budget.block_bits;
    return *Predict(plan, costs_);
  }

  Ticks ToTicks(double cost) const {
    return std::llround(std::clamp<double>(std::ldexp(cost, scale_), 1, kUnreachable));
  }

  ChainProblem ProblemOf(const Budget& budget) const {
    return {.target = m_ - 1,
            .multiply = ToTicks(costs_.multiply),
            .square = ToTicks(costs_.square),
            // A look-up that costs m squarings is never used, nor is a dearer one.
            .lookup = std::min(ToTicks(budget.lookup), m_ * ToTicks(costs_.square)),
            .max_tables = budget.tables,
            .max_steps = internal::kMaxPlanSteps};
  }

  int m_;
  CostModel costs_;
  size_t max_states_;
  int scale_;
  SearchStatistics statistics_;
};

absl::Status Validate(int m, const CostModel& costs, const SearchOptions& options = {}) {
  if (m < kMinDegree || m > kMaxDegree) {
    return absl::InvalidArgumentError(
        absl::StrCat("the field's degree is ", m, ", not ", kMinDegree, " to ", kMaxDegree));
  }
  if (!(options.cost_per_byte >= 0 && options.cost_per_byte <= kMaxCost)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the cost per byte is ", options.cost_per_byte, ", not 0 to ", kMaxCost));
  }
  if (options.max_states < 1 || options.max_states > kMaxStates) {
    return absl::InvalidArgumentError(
        absl::StrCat("the limit of states is ", options.max_states, ", not 1 to ", kMaxStates));
  }
  return ValidateCostModel(costs);
}

// The costs as `model` sees them when it chooses a chain.
CostModel Restrict(CostModel costs, Model model) {
  if (model == Model::kTableFree || model == Model::kMinimumLength) costs.tables.clear();
  for (TableKind& kind : costs.tables) {
    if (model != Model::kCriticalPath) kind.overlap = 0;
    if (model != Model::kSingleTableCost) continue;
    for (double& cost : kind.lookup_costs) cost = kind.lookup_costs.front();
  }
  return costs;
}

double Objective(const Candidate& candidate, const SearchOptions& options) {
  return candidate.cost + options.cost_per_byte * static_cast<double>(candidate.bytes);
}

bool IsBetter(const Candidate& x, const Candidate& y, const SearchOptions& options) {
  return std::pair(Objective(x, options), x.bytes) < std::pair(Objective(y, options), y.bytes);
}

// The best plan under `costs` as they are, whatever options.model says.
absl::StatusOr<SearchResult> Minimise(int m, const CostModel& costs, const SearchOptions& options) {
  Searcher searcher(m, costs, options.max_states);
  const auto price = [&](const Budget& budget) {
    return options.cost_per_byte * static_cast<double>(budget.bytes);
  };
  // The most promising budget goes first, and its result cuts the other searches short.
  std::vector<std::pair<double, Budget>> budgets;
  for (const Budget& budget : Budgets(costs, options.max_bytes)) {
    budgets.emplace_back(searcher.LowerBound(budget) + price(budget), budget);
  }
  std::ranges::stable_sort(budgets, {}, &std::pair<double, Budget>::first);

  std::optional<Candidate> best;
  for (const auto& [lower_bound, budget] : budgets) {
    double bound = kNoBound;
    if (best) {
      // A tie is worth finding only if it saves memory.
      const double slack = budget.bytes < best->bytes ? kTolerance : 0;
      bound = Objective(*best, options) * (1 + slack) - price(budget);
    }
    absl::StatusOr<std::optional<Candidate>> found = searcher.Cheapest(budget, bound);
    if (!found.ok()) return found.status();
    if (*found && (!best || IsBetter(**found, *best, options))) best = **std::move(found);
  }
  return SearchResult{*std::move(best), searcher.statistics()};
}

// The distinct b of `plan`, largest first.
std::vector<int> SquaringsOf(const Plan& plan) {
  std::set<int, std::greater<>> squarings;
  for (const PlanStep& step : plan.steps) squarings.insert(step.b);
  return {squarings.begin(), squarings.end()};
}

// A table-free `plan`, with a table for each b from `threshold` up.
Candidate WithTables(Plan plan, int block_bits, int threshold, const CostModel& costs) {
  plan.block_bits = block_bits;
  for (PlanStep& step : plan.steps) step.table = step.b >= threshold;
  return *Predict(plan, costs);
}

// The ML model: as many tables as seem to pay, by the cost of one alone, and are allowed.
Candidate AddTablesThatPay(const Candidate& table_free, const CostModel& costs,
                           const SearchOptions& options) {
  const std::vector<int> squarings = SquaringsOf(table_free.plan);
  Candidate best = table_free;
  for (const TableKind& kind : costs.tables) {
    size_t most = std::min(squarings.size(), kind.lookup_costs.size());
    if (options.max_bytes) most = std::min(most, *options.max_bytes / kind.bytes);
    const double price = options.cost_per_byte * static_cast<double>(kind.bytes);
    size_t n = 0;
    while (n < most && squarings[n] * costs.square > kind.lookup_costs.front() + price) ++n;
    if (n == 0) continue;
    Candidate candidate = WithTables(table_free.plan, kind.block_bits, squarings[n - 1], costs);
    if (IsBetter(candidate, best, options)) best = std::move(candidate);
  }
  return best;
}

// Puts `candidate` in its place in a list that is cheapest first, unless it is there.
void Insert(Candidate candidate, std::vector<Candidate>& list) {
  if (std::ranges::find(list, candidate.plan, &Candidate::plan) != list.end()) return;
  const auto place = std::ranges::upper_bound(
      list, candidate, [](const Candidate& x, const Candidate& y) { return IsBetter(x, y, {}); });
  list.insert(place, std::move(candidate));
}

// Those that no other beats in both time and memory, smallest first.
std::vector<Candidate> Unbeaten(std::vector<Candidate> all) {
  std::ranges::stable_sort(all, {}, [](const Candidate& x) { return std::pair(x.bytes, x.cost); });
  std::vector<Candidate> kept;
  for (Candidate& candidate : all) {
    if (kept.empty() || candidate.cost < kept.back().cost) kept.push_back(std::move(candidate));
  }
  return kept;
}

}  // namespace

absl::StatusOr<SearchResult> Search(int m, const CostModel& costs, const SearchOptions& options) {
  if (absl::Status status = Validate(m, costs, options); !status.ok()) return status;
  absl::StatusOr<SearchResult> result = Minimise(m, Restrict(costs, options.model), options);
  if (!result.ok()) return result;
  result->best = options.model == Model::kMinimumLength
                     ? AddTablesThatPay(result->best, costs, options)
                     : *Predict(result->best.plan, costs);
  return result;
}

absl::StatusOr<std::vector<Candidate>> BestCandidates(int m, const CostModel& costs, size_t count) {
  const absl::StatusOr<SearchResult> optimum = Search(m, costs);
  if (!optimum.ok()) return optimum.status();
  if (count == 0) return std::vector<Candidate>();
  std::vector<Candidate> list = {optimum->best};

  // What would be best if one measurement were off by a quarter or so.
  for (double CostModel::* const cost : {&CostModel::multiply, &CostModel::square}) {
    for (const double error : {0.75, 1.33}) {
      CostModel skewed = costs;
      skewed.*cost *= error;
      const absl::StatusOr<SearchResult> result = Minimise(m, skewed, {});
      if (!result.ok()) return result.status();
      Insert(*Predict(result->best.plan, costs), list);
    }
  }

  Searcher searcher(m, costs);
  std::vector<Budget> budgets = Budgets(costs);
  std::ranges::stable_sort(budgets, std::greater(), &Budget::tables);
  for (const Budget& budget : budgets) {
    absl::StatusOr<std::optional<Candidate>> found =
        searcher.Cheapest(budget, list.size() < count ? kNoBound : list[count - 1].cost);
    if (!found.ok()) return found.status();
    if (*found) Insert(**std::move(found), list);
  }
  if (list.size() > count) list.resize(count);
  return list;
}

absl::StatusOr<std::vector<Candidate>> MinimumLengthCandidates(int m, const CostModel& costs) {
  const absl::StatusOr<SearchResult> table_free = Search(m, costs, {.model = Model::kTableFree});
  if (!table_free.ok()) return table_free.status();
  const Plan& chain = table_free->best.plan;
  const std::vector<int> squarings = SquaringsOf(chain);
  std::vector<Candidate> list = {table_free->best};
  for (const Budget& budget : Budgets(costs)) {
    if (budget.tables == 0 || std::cmp_greater(budget.tables, squarings.size())) continue;
    Insert(WithTables(chain, budget.block_bits, squarings[budget.tables - 1], costs), list);
  }
  return list;
}

absl::StatusOr<Frontier> ParetoFrontier(int m, const CostModel& costs, Model model) {
  if (absl::Status status = Validate(m, costs); !status.ok()) return status;
  if (model == Model::kMinimumLength) {
    absl::StatusOr<std::vector<Candidate>> all = MinimumLengthCandidates(m, costs);
    if (!all.ok()) return all.status();
    return Frontier{Unbeaten(*std::move(all)), {}};
  }
  const CostModel seen = Restrict(costs, model);
  Searcher searcher(m, seen);
  std::vector<Candidate> points;
  double bound = kNoBound;
  for (const Budget& budget : Budgets(seen)) {
    const absl::StatusOr<std::optional<Candidate>> found = searcher.Cheapest(budget, bound);
    if (!found.ok()) return found.status();
    if (!*found) continue;
    bound = (*found)->cost * (1 - kTolerance);  // More memory must buy time.
    points.push_back(*Predict((*found)->plan, costs));
  }
  return Frontier{Unbeaten(std::move(points)), searcher.statistics()};
}

}  // namespace curvesum::optimizer
