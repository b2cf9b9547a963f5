#include "curvesum/invert/plans/plans_file.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/invert/plans/json.h"

namespace curvesum::internal {
namespace {

constexpr JsonFormat kFormat = {.name = "curvesum-plans", .version = 1};

Plan ReadPlan(const JsonCursor& entry) {
  Plan plan = {.block_bits = entry["block_bits"].Count(), .steps = {}};
  for (const JsonCursor& step : entry["steps"].Items()) {
    plan.steps.push_back({step["a"].Count(), step["b"].Count(), step["table"].Bool()});
  }
  return plan;
}

void AppendStep(std::string* out, const PlanStep& step) {
  absl::StrAppend(out, R"({"a": )", step.a, R"(, "b": )", step.b, R"(, "table": )",
                  step.table ? "true}" : "false}");
}

void AppendEntry(std::string* out, const PlansFile::value_type& pair) {
  const auto& [key, entry] = pair;
  absl::StrAppend(out, "\n  {", JsonMembers(key), R"(, "block_bits": )", entry.plan.block_bits,
                  R"(, "cpu": )", JsonString(entry.cpu), ",\n   \"steps\": [",
                  absl::StrJoin(entry.plan.steps, ", ", AppendStep), "]}");
}

}  // namespace

absl::StatusOr<PlansFile> ParsePlansFile(std::string_view json) {
  PlansFile file;
  const absl::Status status = ReadJson(json, kFormat, [&](const JsonCursor& root) {
    for (const JsonCursor& entry : root["plans"].Items()) {
      const PlanKey key = ReadKey(entry);
      const Plan plan = ReadPlan(entry);
      if (const absl::Status fault = ValidatePlan(plan, key.m, key.use); !fault.ok()) {
        entry.Refuse(absl::StrCat(Describe(key), ": ", fault.message()));
      }
      if (!file.emplace(key, PlanEntry{entry["cpu"].String(), plan}).second) {
        entry.Refuse(absl::StrCat("a second plan for ", Describe(key)));
      }
    }
  });
  if (!status.ok()) return status;
  return file;
}

std::string FormatPlansFile(const PlansFile& file) {
  return absl::StrCat("{", JsonMembers(kFormat), R"(, "plans": [)",
                      absl::StrJoin(file, ",", AppendEntry), "\n]}\n");
}

}  // namespace curvesum::internal
