#include "curvesum/invert/optimizer/cost_model.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::optimizer {
namespace {

template <class... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

std::string KindName(int block_bits) {
  return block_bits == 0 ? "bit matrices" : absl::StrCat(block_bits, "-bit tables");
}

absl::Status ValidateCost(std::string_view name, double cost) {
  if (cost > 0 && cost <= kMaxCost) return absl::OkStatus();
  return Invalid(name, " is ", cost, ", but must be above 0 and at most ", kMaxCost);
}

absl::Status ValidateKind(const TableKind& kind) {
  const auto matches = [&](internal::MapForm form) { return BlockBits(form) == kind.block_bits; };
  if (kind.block_bits != 0 && std::ranges::none_of(internal::kTableForms, matches)) {
    return Invalid("the block size is ", kind.block_bits,
                   ", not 4, 6, 8, 10, 12, or 0 for bit matrices");
  }
  const std::string name = KindName(kind.block_bits);
  if (kind.bytes == 0 || kind.bytes > kMaxTableBytes) {
    return Invalid(name, ": the size is ", kind.bytes, " bytes, not 1 to ", kMaxTableBytes);
  }
  if (!(kind.overlap >= 0 && kind.overlap <= 1))
    return Invalid(name, ": the overlap is ", kind.overlap, ", not 0 to 1");
  const std::vector<double>& costs = kind.lookup_costs;
  if (costs.size() > kMaxTables) {
    return Invalid(name, ": ", costs.size(), " look-up costs are over the limit of ", kMaxTables);
  }
  for (size_t i = 0; i < costs.size(); ++i) {
    const std::string place = absl::StrCat("look-up cost ", i + 1, " of ", name);
    if (absl::Status status = ValidateCost(place, costs[i]); !status.ok()) return status;
    if (i > 0 && costs[i] < costs[i - 1]) {
      return Invalid(place, " is ", costs[i], ", after ", costs[i - 1],
                     ", but costs must not decrease as tables are added");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ValidateCostModel(const CostModel& costs) {
  absl::Status status = ValidateCost("the cost of a multiplication", costs.multiply);
  status.Update(ValidateCost("the cost of a squaring", costs.square));
  std::set<int> seen;
  for (const TableKind& kind : costs.tables) {
    status.Update(ValidateKind(kind));
    if (!seen.insert(kind.block_bits).second) {
      status.Update(Invalid(KindName(kind.block_bits), " are listed twice"));
    }
  }
  return status;
}

absl::StatusOr<Candidate> Predict(const internal::Plan& plan, const CostModel& costs) {
  Candidate result = {.plan = plan};
  double lookup = 0;
  double overlap = 0;
  if (const size_t tables = TablesOf(plan).size(); tables > 0) {
    const auto kind = std::ranges::find(costs.tables, plan.block_bits, &TableKind::block_bits);
    if (kind == costs.tables.end() || kind->lookup_costs.size() < tables) {
      return Invalid("no look-up cost is known for ", tables, " ", KindName(plan.block_bits));
    }
    lookup = kind->lookup_costs[tables - 1];
    overlap = kind->overlap;
    result.bytes = tables * kind->bytes;
  }
  // Counting first makes plans with the same operations cost exactly the same.
  int squarings = 0;
  int lookups = 0;
  std::map<int, double> ready_at = {{1, 0}};
  for (const internal::PlanStep& step : plan.steps) {
    lookups += step.table ? 1 : 0;
    squarings += step.table ? 0 : step.b;
    const double power = ready_at[step.a - step.b] + (step.table ? lookup : step.b * costs.square);
    ready_at[step.a] = std::max(power, ready_at[step.b]) + costs.multiply;
  }
  const double total = static_cast<double>(plan.steps.size()) * costs.multiply +
                       squarings * costs.square + lookups * lookup;
  result.cost = Overlapped(total, ready_at.rbegin()->second, overlap);
  return result;
}

}  // namespace curvesum::optimizer
