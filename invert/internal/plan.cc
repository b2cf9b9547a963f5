#include "curvesum/invert/internal/plan.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/map_form.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal {
namespace {

template <class... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status ValidateBlockBits(int bits, PlanUse use) {
  if (bits == 0) return absl::OkStatus();
  if (std::ranges::none_of(kTableForms, [&](MapForm form) { return BlockBits(form) == bits; })) {
    return Invalid("the block size is ", bits, ", not 4, 6, 8, 10, 12, or 0 for bit matrices");
  }
  if (use == PlanUse::kVariableTime) return absl::OkStatus();
  return Invalid("look-up tables are not constant-time, so the block size must be 0");
}

}  // namespace

absl::Status ValidatePlan(const Plan& plan, int m, PlanUse use) {
  if (absl::Status status = ValidateBlockBits(plan.block_bits, use); !status.ok()) return status;
  if (plan.steps.size() > kMaxPlanSteps) {
    return Invalid(plan.steps.size(), " steps are over the limit of ", kMaxPlanSteps);
  }
  std::set<int> values = {1};
  for (const PlanStep& step : plan.steps) {
    const auto refuse = [&](const auto&... why) {
      return Invalid("step ", values.size(), " (a = ", step.a, ", b = ", step.b, "): ", why...);
    };
    if (step.a <= *values.rbegin()) return refuse("a must be greater than ", *values.rbegin());
    if (!values.contains(step.b)) return refuse("no earlier step makes b");
    if (!values.contains(step.a - step.b)) return refuse("no earlier step makes a - b");
    values.insert(step.a);
  }
  if (*values.rbegin() != m - 1) {
    return Invalid("the chain ends at ", *values.rbegin(), ", not at m - 1 = ", m - 1);
  }
  return absl::OkStatus();
}

std::vector<int> TablesOf(const Plan& plan) {
  std::set<int> tables;
  for (const PlanStep& step : plan.steps) {
    if (step.table) tables.insert(step.b);
  }
  return {tables.begin(), tables.end()};
}

std::string SignatureOf(const Plan& plan) {
  std::string text = absl::StrCat(plan.block_bits);
  for (const PlanStep& step : plan.steps)
    absl::StrAppend(&text, " ", step.a, step.table ? "t" : "s", step.b);
  return text;
}

}  // namespace curvesum::internal
