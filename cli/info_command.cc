#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/bazel/text.h"
#include "curvesum/bazel/version.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/json_output.h"
#include "curvesum/cli/plans_in_use.h"
#include "curvesum/cli/requests.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {
namespace {

// As in "variable-time 9/3 (B=8)".
std::string Summary(const PlanInUse& entry) {
  const internal::Plan& plan = entry.plan;
  return absl::StrCat(NameOf(entry.key.use), " ", plan.steps.size(), "/", TablesOf(plan).size(),
                      plan.block_bits == 0 ? "" : absl::StrCat(" (B=", plan.block_bits, ")"));
}

std::string PlansText() {
  std::map<std::string, std::map<int, std::vector<std::string>>> by_origin;
  for (const PlanInUse& entry : PlansInUse()) {
    const auto [file, cpu] = entry.origin;
    const std::string origin = absl::StrCat(file.empty() ? "the defaults" : file, ", for ", cpu);
    by_origin[Printable(origin)][entry.key.m].push_back(Summary(entry));
  }
  std::string text = "inversion plans (steps/stored maps):\n";
  for (const auto& [origin, fields] : by_origin) {
    absl::StrAppend(&text, "  from ", origin, "\n");
    for (const auto& [m, summaries] : fields) {
      absl::StrAppend(&text, "    GF(2^", m, ")  ", absl::StrJoin(summaries, ", "), "\n");
    }
  }
  return text;
}

std::string InfoText(std::string_view backend) {
  std::string text = absl::StrCat(
      "version: ", kVersion, "\nback end: ", backend,
      "\nsupported back ends: ", absl::StrJoin(SupportedBackendNames(), " "), "\nsuites:\n");
  for (const Suite suite : Suite::All()) {
    absl::StrAppend(&text, "  ", suite.name(), "  ", suite.security_bits(), "-bit security",
                    suite == Suite() ? " (default)\n" : "\n");
  }
  return text + PlansText();
}

}  // namespace

Exit Run(const InfoRequest& request) {
  const absl::StatusOr<std::string_view> backend = BackendName();
  if (!backend.ok()) return Report(backend.status());
  return Report(Print(request.json ? InfoJson(*backend) + "\n" : InfoText(*backend)));
}

}  // namespace curvesum::cli
