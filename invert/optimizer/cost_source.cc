#include "curvesum/invert/optimizer/cost_source.h"

#include <set>
#include <utility>

#include "curvesum/invert/optimizer/measure/scope.h"
#include "curvesum/invert/plans/files.h"

namespace curvesum::optimizer {
namespace {

using internal::Backend;
using internal::PlanKey;

absl::StatusOr<CostFile> Measure(const CostSource& source, std::vector<int> fields,
                                 double seconds) {
  MeasureScope scope = {.fields = std::move(fields), .backends = {}, .seconds = seconds};
  if (source.backend) scope.backends.emplace_back(NameOf(*source.backend));
  absl::StatusOr<std::vector<std::vector<PlanKey>>> keys = KeysByBackend(scope);
  if (!keys.ok()) return keys.status();
  std::erase_if(keys->front(), [&](const PlanKey& key) { return key.use != source.use; });
  // MeasureAloud shares the time among all the uses of a field.
  return MeasureAloud(keys->front(), seconds * internal::kPlanUseCount);
}

absl::StatusOr<Backend> ChooseBackend(const CostSource& source, const CostFile& file) {
  if (source.backend) return *source.backend;
  std::set<Backend> backends;
  for (const auto& [key, costs] : file.costs) backends.insert(key.backend);
  if (backends.size() == 1) return *backends.begin();
  return internal::ActiveBackend();
}

}  // namespace

absl::StatusOr<CostFile> LoadCosts(const CostSource& source, std::vector<int> fields,
                                   double seconds) {
  if (!source.path) return Measure(source, std::move(fields), seconds);
  const absl::StatusOr<CostFile> file = ReadCostFile(*source.path);
  if (!file.ok()) return file.status();
  const absl::StatusOr<Backend> backend = ChooseBackend(source, *file);
  if (!backend.ok()) return backend.status();
  if (fields.empty()) {
    for (const auto& [key, costs] : file->costs) {
      if (key.backend == *backend && key.use == source.use) fields.push_back(key.m);
    }
  }
  // Asking for any field then gives an error that says what the file does hold.
  if (fields.empty()) fields.push_back(internal::kFields[0].m);

  CostFile chosen = {.cpu = file->cpu, .costs = {}};
  for (const int m : fields) {
    const PlanKey key = {*backend, m, source.use};
    absl::StatusOr<Costs> costs = CostsFor(*file, key);
    if (!costs.ok()) return internal::InFile(*source.path, costs.status());
    chosen.costs[key] = *std::move(costs);
  }
  return chosen;
}

}  // namespace curvesum::optimizer
