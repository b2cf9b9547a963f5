#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/bazel/version.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/json_output.h"
#include "curvesum/cli/requests.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {
namespace {

std::string InfoText(std::string_view backend) {
  std::string text = absl::StrCat(
      "version: ", kVersion, "\nback end: ", backend,
      "\nsupported back ends: ", absl::StrJoin(SupportedBackendNames(), " "), "\nsuites:\n");
  for (const Suite suite : Suite::All()) {
    absl::StrAppend(&text, "  ", suite.name(), "  ", suite.security_bits(), "-bit security",
                    suite == Suite() ? " (default)\n" : "\n");
  }
  return text;
}

}  // namespace

Exit Run(const InfoRequest& request) {
  const absl::StatusOr<std::string_view> backend = BackendName();
  if (!backend.ok()) return Report(backend.status());
  return Report(Print(request.json ? InfoJson(*backend) : InfoText(*backend)));
}

}  // namespace curvesum::cli
