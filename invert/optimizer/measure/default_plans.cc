#include "curvesum/invert/optimizer/measure/default_plans.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/optimizer/paper_plans.h"
#include "curvesum/invert/optimizer/search.h"
#include "curvesum/invert/plans/files.h"

namespace curvesum::optimizer {
namespace {

// A smaller predicted gain is within the error of the model, and may well be a loss.
constexpr double kLeastGain = 0.01;
// Larger tables depend on a last-level cache that other work shares, and the model flatters them.
constexpr size_t kMostBytes = 2'500'000;

absl::StatusOr<internal::Plan> ChoosePlan(const internal::PlanKey& key, const CostModel& costs) {
  const internal::Plan paper = PaperPlanFor(key);
  const size_t max_bytes = std::min(
      kMostBytes, TablesOf(paper).size() * StoredMapBytes(key.m, internal::MapForm::kTable8));
  const absl::StatusOr<SearchResult> found = Search(key.m, costs, {.max_bytes = max_bytes});
  if (!found.ok()) return found.status();
  const absl::StatusOr<Candidate> known = Predict(paper, costs);
  if (!known.ok()) return known.status();
  // A smaller kind of table is worth having even if it is no faster.
  const bool better =
      found->best.cost < (1 - kLeastGain) * known->cost ||
      (paper.block_bits != found->best.plan.block_bits && found->best.bytes < known->bytes);
  return better ? found->best.plan : paper;
}

absl::Status AddPlans(const std::string& path, internal::PlansFile& plans) {
  const absl::StatusOr<CostFile> file = ReadCostFile(path);
  if (!file.ok()) return file.status();
  for (const auto& [key, costs] : file->costs) {
    const absl::StatusOr<internal::Plan> plan = ChoosePlan(key, costs.model);
    if (!plan.ok()) return internal::InFile(path, plan.status());
    if (!plans.emplace(key, internal::PlanEntry{file->cpu, *plan}).second) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, ": another file also has costs for ", Describe(key)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

internal::Plan PaperPlanFor(const internal::PlanKey& key) {
  internal::Plan plan = PaperHaswellPlan(key.m);
  if (key.use != internal::PlanUse::kVariableTime) plan.block_bits = 0;
  return plan;
}

absl::StatusOr<internal::PlansFile> DeriveDefaultPlans(const std::string& folder) {
  internal::PlansFile plans;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (entry->path().extension() != ".json") continue;
    if (absl::Status status = AddPlans(entry->path(), plans); !status.ok()) return status;
  }
  if (error) return absl::ErrnoToStatus(error.value(), absl::StrCat("cannot list ", folder));
  // Every other back end falls back on these.
  for (const internal::FieldSpec& field : internal::kFields) {
    for (const internal::PlanUse use : internal::kPlanUses) {
      const internal::PlanKey key = {internal::Backend::portable, field.m, use};
      if (plans.contains(key)) continue;
      return absl::NotFoundError(absl::StrCat(folder, ": no costs for ", Describe(key)));
    }
  }
  return plans;
}

}  // namespace curvesum::optimizer
