#include "curvesum/invert/optimizer/measure/default_plans.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "curvesum/field/internal/linear_map.h"
#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/optimizer/paper_plans.h"
#include "curvesum/invert/optimizer/search.h"
#include "curvesum/invert/plans/files.h"

namespace curvesum::optimizer {
namespace {

absl::Status AddPlans(const std::string& path, internal::PlansFile& plans) {
  const absl::StatusOr<CostFile> file = ReadCostFile(path);
  if (!file.ok()) return file.status();
  for (const auto& [key, costs] : file->costs) {
    const size_t max_bytes = TablesOf(PaperHaswellPlan(key.m)).size() *
                             StoredMapBytes(key.m, internal::MapForm::kTable8);
    const absl::StatusOr<SearchResult> result =
        Search(key.m, costs.model, {.max_bytes = max_bytes});
    if (!result.ok()) return internal::InFile(path, result.status());
    if (!plans.emplace(key, internal::PlanEntry{file->cpu, result->best.plan}).second) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, ": another file also has costs for ", Describe(key)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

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
