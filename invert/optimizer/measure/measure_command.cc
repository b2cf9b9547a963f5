#include "curvesum/invert/optimizer/measure/commands.h"
#include "curvesum/invert/optimizer/measure/scope.h"
#include "curvesum/invert/plans/files.h"

namespace curvesum::optimizer {

absl::Status RunMeasure(const MeasureOptions& options) {
  const auto keys_by_backend = KeysByBackend(options.scope);
  if (!keys_by_backend.ok()) return keys_by_backend.status();
  const bool to_file = !options.output.empty();
  if (to_file) {
    if (absl::Status status = internal::CheckReplaceable(options.output); !status.ok())
      return status;
  }
  CostFile all;
  for (const std::vector<internal::PlanKey>& keys : *keys_by_backend) {
    CostFile file = MeasureAloud(keys, options.scope.seconds);
    all.cpu = file.cpu;
    all.costs.merge(file.costs);
  }
  const std::string text = FormatCostFile(all);
  return to_file ? internal::ReplaceFile(options.output, text) : PrintResult(text);
}

}  // namespace curvesum::optimizer
