#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/text.h"
#include "curvesum/base/version.h"
#include "curvesum/cli/arguments/requests.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"
#include "curvesum/invert/plans_in_use.h"
#include "curvesum/verify/manifest/json_entry.h"

namespace curvesum::cli {
namespace {

// As in "variable-time 9/3 (B=8)".
std::string Summary(const PlanInUse& plan) {
  return absl::StrCat(plan.use, " ", plan.steps.size(), "/", plan.stored_maps,
                      plan.block_bits == 0 ? "" : absl::StrCat(" (B=", plan.block_bits, ")"));
}

std::string PlansText() {
  std::map<std::string, std::map<int, std::vector<std::string>>> by_origin;
  for (const PlanInUse& plan : PlansInUse()) {
    const std::string origin =
        absl::StrCat(plan.file.empty() ? "the defaults" : plan.file, ", for ", plan.cpu);
    by_origin[Printable(origin)][plan.field].push_back(Summary(plan));
  }
  std::string text = "inversion plans (steps/stored maps):\n";
  for (const auto& [origin, fields] : by_origin) {
    absl::StrAppend(&text, "  from ", origin, "\n");
    for (const auto& [m, summaries] : fields) {
      absl::StrAppend(&text, "    GF(2^", m, ")  ", absl::StrJoin(summaries, ", "), "\n");
    }
  }
  return text +
         "  gls254 uses GF(2^127). The command and the server use the lanes plan for batches,\n"
         "  and the constant-time plan for single points.\n";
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

Json PlanJson(const PlanInUse& plan) {
  Json json;
  json["field"] = plan.field;
  json["use"] = plan.use;
  json["file"] = plan.file.empty() ? Json() : JsonBytes(plan.file);
  json["cpu"] = JsonBytes(plan.cpu);
  json["block_bits"] = plan.block_bits;
  for (const PlanInUse::Step& step : plan.steps) {
    json["steps"].push_back({{"a", step.a}, {"b", step.b}, {"table", step.table}});
  }
  return json;
}

std::string InfoJson(std::string_view backend) {
  Json json;
  json["format_version"] = verify::kFormatVersion;
  json["version"] = kVersion;
  json["backend"] = backend;
  json["supported_backends"] = SupportedBackendNames();
  for (const Suite suite : Suite::All()) {
    json["suites"].push_back({{"name", suite.name()}, {"security_bits", suite.security_bits()}});
  }
  for (const PlanInUse& plan : PlansInUse()) json["inversion_plans"].push_back(PlanJson(plan));
  return JsonLine(json);
}

}  // namespace

absl::Status Run(const InfoRequest& request) {
  const absl::StatusOr<std::string_view> backend = BackendName();
  if (!backend.ok()) return backend.status();
  return Print(request.json ? InfoJson(*backend) + "\n" : InfoText(*backend));
}

}  // namespace curvesum::cli
