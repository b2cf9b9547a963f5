#include "curvesum/invert/optimizer/measure/contest.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "curvesum/field/internal/linear_map.h"
#include "curvesum/invert/internal/built_in_plans.h"
#include "curvesum/invert/internal/inverter.h"
#include "curvesum/invert/optimizer/measure/default_plans.h"
#include "curvesum/invert/optimizer/search.h"

namespace curvesum::optimizer {
namespace {

using internal::Plan;

constexpr size_t kNominees = 5;
constexpr size_t kMinimumLengthNominees = 3;

}  // namespace

absl::StatusOr<Contest> Contest::Create(const internal::PlanKey& key, CostModel costs,
                                        std::optional<size_t> max_bytes) {
  Contest contest;
  contest.entrants_.key = key;
  contest.max_bytes_ = max_bytes.value_or(std::numeric_limits<size_t>::max());
  for (TableKind& kind : costs.tables) {
    kind.lookup_costs.resize(std::min(kind.lookup_costs.size(), contest.max_bytes_ / kind.bytes));
  }
  std::erase_if(costs.tables, [](const TableKind& kind) { return kind.lookup_costs.empty(); });

  const auto best = BestCandidates(key.m, costs, kNominees);
  if (!best.ok()) return best.status();
  for (const Candidate& candidate : *best) contest.Enter(candidate.plan);

  auto shortest = MinimumLengthCandidates(key.m, costs);
  if (!shortest.ok()) return shortest.status();
  shortest->resize(std::min(shortest->size(), kMinimumLengthNominees));
  for (const Candidate& candidate : *shortest) {
    contest.minimum_length_.push_back(contest.Enter(candidate.plan));
  }

  contest.rivals_[kPaperRival] = contest.Enter(PaperPlanFor(key));
  contest.rivals_[kDefaultRival] = contest.Enter(DefaultPlan(key));
  return contest;
}

void Contest::Shortlist(std::span<const Timing> timings) {
  std::vector<size_t> all(timings.size());
  std::iota(all.begin(), all.end(), 0);
  const size_t fastest = FastestOf(all, timings);
  rivals_[kMinimumLengthRival] = FastestOf(minimum_length_, timings);

  const std::vector<Plan> plans = std::exchange(entrants_.plans, {});
  leader_ = Enter(plans[fastest]);
  for (size_t& rival : rivals_) rival = Enter(plans[rival]);
}

Outcome Contest::Decide(std::span<const Timing> timings) const {
  const auto ratio = [&](size_t a, size_t b) {
    return EstimateRatio(timings[a].samples, timings[b].samples);
  };
  size_t winner = leader_;
  for (const size_t rival : rivals_) {
    if (BytesOf(rival) <= max_bytes_ && ratio(winner, rival).low > 1) winner = rival;
  }
  const size_t usual = rivals_[kDefaultRival];
  if (BytesOf(usual) <= max_bytes_ && ratio(winner, usual).high >= 1) winner = usual;
  Outcome outcome = {entrants_.plans[winner], BytesOf(winner), timings[winner].nanoseconds, {}};
  for (size_t i = 0; i < rivals_.size(); ++i) {
    outcome.ratios[i] = ratio(winner, rivals_[i]);
    outcome.over_max_bytes[i] = BytesOf(rivals_[i]) > max_bytes_;
  }
  return outcome;
}

size_t Contest::Enter(const Plan& plan) {
  std::vector<Plan>& plans = entrants_.plans;
  const size_t index = std::ranges::find(plans, plan) - plans.begin();
  if (index == plans.size()) plans.push_back(plan);
  return index;
}

size_t Contest::FastestOf(std::span<const size_t> indices, std::span<const Timing> timings) const {
  return std::ranges::min(indices, {}, [&](size_t index) {
    return std::pair(BytesOf(index) > max_bytes_, timings[index].nanoseconds.median);
  });
}

size_t Contest::BytesOf(size_t index) const {
  const auto [backend, m, use] = entrants_.key;
  const Plan& plan = entrants_.plans[index];
  return TablesOf(plan).size() *
         StoredMapBytes(m, MapFormOf(internal::Field(backend, m), plan.block_bits, use));
}

}  // namespace curvesum::optimizer
