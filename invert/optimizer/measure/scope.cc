#include "curvesum/invert/optimizer/measure/scope.h"

#include <cerrno>
#include <cstdio>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "curvesum/invert/optimizer/measure/measure_costs.h"

namespace curvesum::optimizer {
namespace {

using internal::Backend;
using internal::PlanKey;

constexpr double kMaxSeconds = 600;
// Beyond this, the model cannot tell the best few plans apart.
constexpr double kMaxUncertainty = 0.05;

absl::StatusOr<std::set<Backend>> BackendsOf(const MeasureScope& scope) {
  std::vector<absl::StatusOr<Backend>> named;
  for (const std::string& name : scope.backends) named.push_back(internal::BackendFromName(name));
  if (named.empty()) named.push_back(internal::ActiveBackend());
  std::set<Backend> backends;
  for (const absl::StatusOr<Backend>& backend : named) {
    if (!backend.ok()) return backend.status();
    backends.insert(*backend);
  }
  return backends;
}

std::set<int> FieldsOf(const MeasureScope& scope, Backend backend) {
  std::set<int> fields(scope.fields.begin(), scope.fields.end());
  for (const internal::FieldSpec& field : internal::kFields) {
    if (scope.fields.empty() && HasField(backend, field.m)) fields.insert(field.m);
  }
  return fields;
}

}  // namespace

absl::StatusOr<std::vector<std::vector<PlanKey>>> KeysByBackend(const MeasureScope& scope) {
  if (!(scope.seconds > 0 && scope.seconds <= kMaxSeconds)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--seconds is ", scope.seconds, ", but must be above 0 and at most ", kMaxSeconds));
  }
  const absl::StatusOr<std::set<Backend>> backends = BackendsOf(scope);
  if (!backends.ok()) return backends.status();
  std::vector<std::vector<PlanKey>> all;
  for (const Backend backend : *backends) {
    std::vector<PlanKey>& keys = all.emplace_back();
    for (const int m : FieldsOf(scope, backend)) {
      for (const internal::PlanUse use : internal::kPlanUses) keys.push_back({backend, m, use});
      if (absl::Status status = CheckRunnable(keys.back()); !status.ok()) return status;
    }
  }
  return all;
}

TimingOptions WithProgress(std::string_view activity, std::span<const PlanKey> keys,
                           double seconds) {
  absl::FPrintF(stderr, "%s: %s:", NameOf(keys.front().backend), activity);
  return {.seconds = seconds * static_cast<double>(keys.size()) / internal::kPlanUseCount,
          .progress = [shown = 0](double done) mutable {
            while (shown + 20 <= done * 100) {
              shown += 20;
              absl::FPrintF(stderr, " %d%%%s", shown, shown == 100 ? "\n" : "");
            }
          }};
}

CostFile MeasureAloud(std::span<const PlanKey> keys, double seconds) {
  CostFile file = MeasureCosts(keys, WithProgress("measuring costs", keys, seconds));
  int noisy = 0;
  double worst = 0;
  for (const auto& [key, costs] : file.costs) {
    noisy += costs.uncertainty > kMaxUncertainty ? 1 : 0;
    worst = std::max(worst, costs.uncertainty);
  }
  if (noisy > 0) {
    absl::FPrintF(stderr,
                  "warning: this machine is too noisy to trust: %d of %d sets of costs are "
                  "uncertain by more than %.0f%%, the worst by %.1f%%. Stop other work, or raise "
                  "--seconds.\n",
                  noisy, keys.size(), 100 * kMaxUncertainty, 100 * worst);
  }
  return file;
}

absl::Status PrintResult(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

}  // namespace curvesum::optimizer
