#include "curvesum/invert/optimizer/search.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "curvesum/invert/internal/kernels.h"
#include "curvesum/invert/optimizer/relaxed_chain.h"
#include "curvesum/tests/support/vectors.h"
#include "gtest/gtest.h"

namespace curvesum::optimizer {
namespace {

using internal::Plan;
using Random = std::mt19937;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

const CostModel kHaswell233 = {45, 26, {{8, 1000, {170, 173, 183, 200, 224}}}};

int Between(Random& random, int low, int high) {
  return low + static_cast<int>(random() % (high - low + 1));
}

// Whole numbers, so that costs compare exactly, and small ones, so that there are ties.
CostModel RandomCosts(Random& random) {
  CostModel costs = {1.0 * Between(random, 1, 30), 1.0 * Between(random, 1, 20), {}};
  for (const int block_bits : {0, 4, 8}) {
    TableKind kind = {block_bits, static_cast<size_t>(Between(random, 1, 6)), {}};
    double cost = Between(random, 1, 4 * static_cast<int>(costs.square));
    for (int n = Between(random, 0, 4); n > 0; --n, cost += Between(random, 0, 5)) {
      kind.lookup_costs.push_back(cost);
    }
    costs.tables.push_back(kind);
  }
  return costs;
}

// Every increasing chain of at most `max_steps` with every set of tables. It has no bound on cost,
// and none of the search's rules.
class Exhaustive {
 public:
  Exhaustive(int m, int max_steps) {
    for (const std::vector<int>& squarings : Chains({1}, m - 1, max_steps)) {
      const std::set<int> distinct(squarings.begin(), squarings.end());
      for (unsigned subset = 0; subset < 1u << distinct.size(); ++subset) {
        int lookups = 0;
        int direct = 0;
        for (const int b : squarings) {
          const bool table = subset >> std::distance(distinct.begin(), distinct.find(b)) & 1;
          lookups += table ? 1 : 0;
          direct += table ? 0 : b;
        }
        counts_.emplace(squarings.size(), direct, lookups, std::popcount(subset));
      }
    }
  }

  // The least cost for each amount of memory.
  std::map<size_t, double> CostsByBytes(const CostModel& costs) const {
    std::map<size_t, double> least;
    for (const auto& [steps, direct, lookups, tables] : counts_) {
      for (const TableKind& kind : costs.tables) {
        if (tables > kind.lookup_costs.size()) continue;
        const double lookup = tables == 0 ? 0 : kind.lookup_costs[tables - 1];
        double& entry = least.try_emplace(tables * kind.bytes, kInfinity).first->second;
        entry = std::min(entry, steps * costs.multiply + direct * costs.square + lookups * lookup);
      }
    }
    return least;
  }

 private:
  // The sorted b of each way to go on from `values`.
  static std::set<std::vector<int>> Chains(std::vector<int> values, int target, int max_steps) {
    if (values.back() == target) return {std::vector<int>()};
    if (values.back() << max_steps < target) return {};
    std::map<int, std::vector<int>> ways;
    for (const int base : values) {
      for (const int b : values) {
        if (base + b > values.back() && base + b <= target) ways[base + b].push_back(b);
      }
    }
    std::set<std::vector<int>> chains;
    values.push_back(0);
    for (const auto& [a, choices] : ways) {
      values.back() = a;
      for (const std::vector<int>& rest : Chains(values, target, max_steps - 1)) {
        for (const int b : choices) {
          std::vector<int> chain = rest;
          chain.insert(std::ranges::lower_bound(chain, b), b);
          chains.insert(std::move(chain));
        }
      }
    }
    return chains;
  }

  std::set<std::tuple<int, int, int, size_t>> counts_;
};

void ExpectSound(const Candidate& candidate, int m, const CostModel& costs) {
  EXPECT_EQ(ValidatePlan(candidate.plan, m, internal::PlanUse::kVariableTime), absl::OkStatus());
  const Candidate priced = Predict(candidate.plan, costs).value();
  EXPECT_EQ(candidate.cost, priced.cost);
  EXPECT_EQ(candidate.bytes, priced.bytes);
}

Candidate Best(int m, const CostModel& costs, const SearchOptions& options = {}) {
  Candidate best = Search(m, costs, options).value().best;
  ExpectSound(best, m, costs);
  return best;
}

TEST(Search, GivesTheKnownCosts) {
  const nlohmann::json cases = testing::Vectors("chains.json")["cases"];
  ASSERT_EQ(cases.size(), 32u);
  for (const nlohmann::json& known : cases) {
    const CostModel costs = {known["multiply"], known["square"], {{8, 1, known["table_costs"]}}};
    EXPECT_EQ(Best(known["field"], costs).cost, known["cost"].get<double>()) << known;
  }
}

// Each result is a real plan, priced anew. So if no chain beats it, it is optimal.
void ExpectUnbeaten(int m, int max_steps) {
  const Exhaustive exhaustive(m, max_steps);
  Random random(m);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(std::to_string(m) + ", trial " + std::to_string(trial));
    const CostModel costs = RandomCosts(random);
    SearchOptions options;
    if (trial % 2 == 0) options.max_bytes = Between(random, 0, 12);
    if (trial % 3 == 0) options.cost_per_byte = Between(random, 1, 20) / 4.0;
    const auto rank = [&](double cost, size_t bytes) {
      return std::pair(cost + options.cost_per_byte * bytes, bytes);
    };
    const auto fits = [&](size_t bytes) { return bytes <= options.max_bytes.value_or(bytes); };
    const Candidate best = Best(m, costs, options);
    ASSERT_TRUE(fits(best.bytes));

    const std::vector<Candidate> frontier = ParetoFrontier(m, costs).value().points;
    for (size_t i = 0; i < frontier.size(); ++i) {
      ExpectSound(frontier[i], m, costs);
      ASSERT_TRUE(i == 0 || (frontier[i].bytes > frontier[i - 1].bytes &&
                             frontier[i].cost < frontier[i - 1].cost));
    }

    std::pair<double, size_t> optimum = {kInfinity, 0};
    for (const auto& [bytes, cost] : exhaustive.CostsByBytes(costs)) {
      if (fits(bytes)) optimum = std::min(optimum, rank(cost, bytes));
      ASSERT_TRUE(std::ranges::any_of(frontier, [&](const Candidate& point) {
        return point.bytes <= bytes && point.cost <= cost;
      }));
    }
    ASSERT_LE(rank(best.cost, best.bytes), optimum);
    if (std::ssize(best.plan.steps) <= max_steps) {
      ASSERT_EQ(rank(best.cost, best.bytes), optimum);
    }
  }
}

TEST(Search, EqualsExhaustiveSearch) {
  for (int m = kMinDegree; m <= 12; ++m) ExpectUnbeaten(m, /*max_steps=*/m);
}

TEST(Search, NoShortChainBeatsIt) {
  for (int m = 13; m <= 44; ++m) ExpectUnbeaten(m, /*max_steps=*/7);
  for (const int m : {78, 101}) ExpectUnbeaten(m, /*max_steps=*/8);
}

// The cheapest relaxed chain, by trying every step that its definition allows. Every true chain is
// a relaxed one, so what does not exceed this is admissible.
class BruteForce {
 public:
  explicit BruteForce(const ChainProblem& problem) : problem_(problem) {}

  Ticks CostToFinish(int value, int largest_table, int tables, int steps) {
    if (value >= problem_.target) return 0;
    if (steps == problem_.max_steps) return kUnreachable;
    Ticks& best = memo_[{value, largest_table, tables, steps}];
    if (best > 0) return best;
    best = kUnreachable;
    const auto step = [&](Ticks cost, int b, int largest, int count) {
      best = std::min(
          best, problem_.multiply + cost + CostToFinish(value + b, largest, count, steps + 1));
    };
    for (int b = 1; b <= value; ++b) {
      step(b * problem_.square, b, largest_table, tables);
      if (b <= largest_table) step(problem_.lookup, b, largest_table, tables);
      if (tables < problem_.max_tables) {
        step(problem_.lookup, b, std::max(b, largest_table), tables + 1);
      }
    }
    return best;
  }

 private:
  ChainProblem problem_;
  std::map<std::tuple<int, int, int, int>, Ticks> memo_;
};

TEST(RelaxedChains, EqualsBruteForceInEveryState) {
  Random random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const ChainProblem problem = {.target = Between(random, 2, 48),
                                  .multiply = Between(random, 1, 30),
                                  .square = Between(random, 1, 20),
                                  .lookup = Between(random, 1, 80),
                                  .max_tables = Between(random, 0, 3),
                                  .max_steps = Between(random, 4, 12)};
    RelaxedChains relaxed(problem);
    BruteForce brute_force(problem);
    for (int value = 1; value <= problem.target; ++value) {
      for (int tables = 0; tables <= problem.max_tables; ++tables) {
        for (int t = tables; t <= (tables == 0 ? 0 : value - 1); ++t) {
          for (int steps = 0; steps <= problem.max_steps; ++steps) {
            ASSERT_EQ(relaxed.CostToFinish({value, t, tables, steps}),
                      brute_force.CostToFinish(value, t, tables, steps))
                << trial << ": " << value << " " << t << " " << tables << " " << steps;
          }
        }
      }
    }
  }
}

TEST(RelaxedChains, AvoidsThePapersSlips) {
  // From 7, two look-ups of 5 reach 17 with nothing left, although 17 mod 5 = 2.
  EXPECT_EQ(RelaxedChains({17, 10, 10, 20, 1, 40}).CostToFinish({7, 5, 1, 4}), 2 * (10 + 20));
  // From 16, one direct step reaches 32, where a table of 2 would take eight.
  EXPECT_EQ(RelaxedChains({32, 100, 10, 15, 1, 40}).CostToFinish({16, 2, 1, 4}), 100 + 16 * 10);
}

TEST(Search, TableFreeChainsAreShortest) {
  // The least numbers that need 1, 2, ... additions (Knuth, TAOCP 4.6.3).
  const int least[] = {2, 3, 5, 7, 11, 19, 29, 47, 71, 127, 191, 379, 607};
  for (size_t i = 0; i < std::size(least); ++i) {
    const Candidate best = Best(least[i] + 1, kHaswell233, {.model = Model::kTableFree});
    EXPECT_EQ(best.plan.steps.size(), i + 1);
    EXPECT_EQ(best.bytes, 0u);
  }
}

TEST(Search, MinimumLengthAddsTablesToTheTableFreeChain) {
  Plan expected = Best(233, kHaswell233, {.model = Model::kTableFree}).plan;
  expected.block_bits = 8;
  const CostModel flat = {45, 26, {{8, 1000, std::vector<double>(kMaxTables, 170)}}};
  for (internal::PlanStep& step : expected.steps) step.table = step.b * 26 > 170;
  EXPECT_EQ(Best(233, flat, {.model = Model::kMinimumLength}).plan, expected);

  const std::vector<int> all = TablesOf(expected);
  const Candidate bounded = Best(233, flat, {.model = Model::kMinimumLength, .max_bytes = 2999});
  EXPECT_EQ(TablesOf(bounded.plan), std::vector<int>(all.end() - 2, all.end()));
  EXPECT_EQ(Best(233, flat, {.model = Model::kMinimumLength, .cost_per_byte = 4}).bytes, 0u);
}

TEST(Search, SingleTableCostIsBlindToRisingCosts) {
  const CostModel steep = {45, 26, {{8, 1000, {170, 173, 900, 900, 900}}}};
  const Candidate single = Best(233, steep, {.model = Model::kSingleTableCost});
  const CostModel flat = {45, 26, {{8, 1000, std::vector<double>(5, 170)}}};
  EXPECT_EQ(Predict(single.plan, flat)->cost, Best(233, flat).cost);
  EXPECT_GT(single.cost, 1854);
  EXPECT_EQ(Best(233, steep).cost, 1854);
}

TEST(Predict, PaysForTheCriticalPathAndAShareOfTheRest) {
  // x_3 looks up x_1 while x_2 is being made, so one look-up lies beside the path.
  const Plan plan = {.steps = {{2, 1, true}, {3, 2, true}}};
  for (const auto [overlap, cost] : {std::pair(0.0, 34), {0.5, 29}, {1.0, 24}}) {
    EXPECT_EQ(Predict(plan, {7, 100, {{0, 1, {10, 10}, overlap}}}).value().cost, cost);
  }
}

TEST(Search, OverlapNeverLosesAndSometimesGains) {
  Random random(5);
  int gains = 0;
  for (int trial = 0; trial < 60; ++trial) {
    CostModel costs = RandomCosts(random);
    for (TableKind& kind : costs.tables) kind.overlap = Between(random, 0, 4) / 4.0;
    const int m = Between(random, 3, 130);
    const double full = Best(m, costs).cost;
    const double blind = Best(m, costs, {.model = Model::kVariableTableCost}).cost;
    EXPECT_LE(full, blind) << trial;
    gains += full < blind ? 1 : 0;
  }
  EXPECT_GT(gains, 10);
}

TEST(Search, KeepsToTheLimitOfSteps) {
  // With no limit, the one table would be for b = 1, and be used 569 times.
  const Candidate best = Best(571, {1, 1000, {{8, 1, {1}}}});
  EXPECT_LE(best.plan.steps.size(), internal::kMaxPlanSteps);
  EXPECT_GE(best.plan.steps.size(), internal::kMaxPlanSteps - 2);
}

TEST(Search, TheUnitOfTimeDoesNotMatter) {
  const Plan plan = Best(233, {45, 26, {{8, 1, {170, 173}}}}).plan;
  for (const double unit : {std::ldexp(1, -1000), std::ldexp(1, 30)}) {
    EXPECT_EQ(Best(233, {45 * unit, 26 * unit, {{8, 1, {170 * unit, 173 * unit}}}}).plan, plan);
  }
}

TEST(Search, CopesWithLopsidedCosts) {
  for (const double multiply : {1e-300, 1.0, kMaxCost}) {
    for (const double square : {1e-300, 1.0, kMaxCost}) {
      for (const double lookup : {1e-300, 1.0, kMaxCost}) {
        Best(48, {multiply, square, {{8, 1, {lookup, lookup}}}});
      }
    }
  }
}

TEST(Search, CandidatesAreDistinctAndCheapestFirst) {
  CostModel costs = kHaswell233;
  costs.tables.push_back({4, 100, {300, 300, 301}});
  const std::vector<Candidate> best = BestCandidates(233, costs, 5).value();
  ASSERT_EQ(best.size(), 5u);
  EXPECT_EQ(best.front().cost, 1614);
  const std::vector<Candidate> shortest = MinimumLengthCandidates(233, costs).value();
  ASSERT_EQ(shortest.size(), 1u + 5 + 3);
  EXPECT_LE(shortest.front().cost, Best(233, costs, {.model = Model::kMinimumLength}).cost);
  for (const std::vector<Candidate>& list : {best, shortest}) {
    EXPECT_TRUE(std::ranges::is_sorted(list, {}, &Candidate::cost));
    for (const Candidate& candidate : list) {
      ExpectSound(candidate, 233, costs);
      EXPECT_EQ(std::ranges::count(list, candidate.plan, &Candidate::plan), 1);
    }
  }
}

TEST(Search, RefusesWhatItCannotDo) {
  EXPECT_TRUE(absl::IsResourceExhausted(Search(233, kHaswell233, {.max_states = 10}).status()));
  for (const int m : {-1, kMinDegree - 1, kMaxDegree + 1}) {
    EXPECT_TRUE(absl::IsInvalidArgument(Search(m, kHaswell233).status()));
    EXPECT_TRUE(absl::IsInvalidArgument(ParetoFrontier(m, kHaswell233).status()));
  }
  const std::vector<std::vector<TableKind>> bad = {
      {{7, 1, {1}}},
      {{8, 0, {1}}},
      {{8, 1, {2, 1}}},
      {{8, 1, {std::nan("")}}},
      {{8, 1, {1}}, {8, 2, {1}}},
      {{8, 1, std::vector<double>(kMaxTables + 1, 1)}}};
  for (const std::vector<TableKind>& tables : bad) {
    EXPECT_TRUE(absl::IsInvalidArgument(Search(233, {1, 1, tables}).status()));
  }
  const Plan plan = Best(233, kHaswell233).plan;
  EXPECT_FALSE(Predict(plan, {45, 26, {{8, 1, {170}}}}).ok());
  EXPECT_FALSE(Predict(plan, {45, 26, {}}).ok());
}

}  // namespace
}  // namespace curvesum::optimizer
