#include "curvesum/cli/json_output.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "curvesum/bazel/text.h"
#include "curvesum/bazel/version.h"
#include "curvesum/cli/digest_file.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/plans_in_use.h"
#include "curvesum/cli/requests.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"
#include "nlohmann/json.hpp"

namespace curvesum::cli {
namespace {

using Json = nlohmann::ordered_json;

// Goes up when a key is removed or changes its meaning.
constexpr int kFormatVersion = 1;

// A JSON string can hold only Unicode text.
Json Bytes(std::string_view bytes) {
  if (IsUtf8(bytes)) return bytes;
  return {{"hex", absl::BytesToHexString(bytes)}};
}

Json PlanJson(const PlanInUse& entry) {
  Json json;
  json["field"] = entry.key.m;
  json["use"] = NameOf(entry.key.use);
  json["file"] = entry.origin.file.empty() ? Json() : Bytes(entry.origin.file);
  json["cpu"] = Bytes(entry.origin.cpu);
  json["block_bits"] = entry.plan.block_bits;
  for (const internal::PlanStep& step : entry.plan.steps) {
    json["steps"].push_back({{"a", step.a}, {"b", step.b}, {"table", step.table}});
  }
  return json;
}

}  // namespace

std::string DigestJson(const DigestRequest& request, std::optional<std::string_view> path,
                       const CountedDigest& result) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["digest"] = result.digest.ToString();
  if (path) {
    json["file"] = Bytes(*path);
  } else {
    for (const std::string& each : request.paths) json["files"].push_back(Bytes(each));
  }
  json["elements"] = result.elements;
  Json& flags = json["flags"];
  flags["format"] = kFormatNames[static_cast<size_t>(request.input.format)];
  flags["raw"] = request.input.raw;
  flags["skip_blank"] = request.input.skip_blank;
  flags["domain"] = Bytes(request.domain);
  return json.dump() + "\n";
}

std::string InfoJson(std::string_view backend) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["version"] = kVersion;
  json["backend"] = backend;
  json["supported_backends"] = SupportedBackendNames();
  for (const Suite suite : Suite::All()) {
    json["suites"].push_back({{"name", suite.name()}, {"security_bits", suite.security_bits()}});
  }
  for (const PlanInUse& entry : PlansInUse()) json["inversion_plans"].push_back(PlanJson(entry));
  return json.dump() + "\n";
}

}  // namespace curvesum::cli
