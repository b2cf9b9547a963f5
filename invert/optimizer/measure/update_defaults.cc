// Rewrites invert/plans/default.json from the cost files, in the checkout that `bazel run` names.

#include <cstdlib>
#include <iostream>
#include <string>

#include "curvesum/invert/optimizer/measure/default_plans.h"
#include "curvesum/invert/plans/files.h"

namespace {

absl::Status Update() {
  const char* checkout = std::getenv("BUILD_WORKSPACE_DIRECTORY");
  if (checkout == nullptr) return absl::FailedPreconditionError("start this with `./bazelw run`");
  const std::string folder = std::string(checkout) + "/invert/plans";
  const auto plans = curvesum::optimizer::DeriveDefaultPlans(folder + "/costs");
  if (!plans.ok()) return plans.status();
  return curvesum::internal::ReplaceFile(folder + "/default.json", FormatPlansFile(*plans));
}

}  // namespace

int main() {
  const absl::Status status = Update();
  if (!status.ok()) std::cerr << "update_defaults: " << status.message() << "\n";
  return status.ok() ? 0 : 2;
}
