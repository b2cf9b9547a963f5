#include "curvesum/cli/json_output.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/escaping.h"
#include "curvesum/bazel/text.h"
#include "curvesum/bazel/version.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/plans_in_use.h"
#include "curvesum/field/backend.h"
#include "curvesum/hash/suite.h"
#include "nlohmann/json.hpp"

namespace curvesum::cli {
namespace {

using Json = nlohmann::ordered_json;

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

// Only those that were given.
void AddTableFlags(const TableOptions& table, Json& flags) {
  if (table.delimiter) flags["delimiter"] = std::string(1, *table.delimiter);
  if (table.no_header) flags["no_header"] = true;
  if (table.skip_rows != 0) flags["skip_rows"] = table.skip_rows;
  if (table.allow_empty) flags["allow_empty"] = true;
  for (const std::string& name : table.columns) flags["columns"].push_back(Bytes(name));
  for (const std::string& name : table.exclude_columns) {
    flags["exclude_columns"].push_back(Bytes(name));
  }
  for (const auto& [from, to] : table.rename) {
    flags["rename"].push_back({{"old", Bytes(from)}, {"new", Bytes(to)}});
  }
  for (const auto& [column, type] : table.type) {
    flags["type"].push_back(
        {{"column", Bytes(column)}, {"type", kTypeNames[static_cast<size_t>(type)]}});
  }
  if (table.null) flags["null"] = Bytes(*table.null);
  if (table.empty_as_null) flags["empty_as_null"] = true;
}

Json FlagsJson(const Recipe& recipe) {
  Json flags;
  flags["format"] = kFormatNames[static_cast<size_t>(recipe.input.format)];
  flags["raw"] = recipe.input.raw;
  flags["skip_blank"] = recipe.input.skip_blank;
  flags["domain"] = Bytes(recipe.domain);
  AddTableFlags(recipe.input.table, flags);
  return flags;
}

Json ColumnJson(const ColumnSummary& column) {
  Json json = {{"name", Bytes(column.name)}, {"nulls", column.nulls}};
  if (column.digest) json["digest"] = column.digest->ToString();
  return json;
}

}  // namespace

std::string FormatJsonEntry(const ManifestEntry& entry) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["digest"] = entry.summary.digest.ToString();
  if (entry.total) {
    for (const std::string& path : entry.paths) json["files"].push_back(Bytes(path));
  } else {
    json["file"] = Bytes(entry.paths.front());
  }
  json["elements"] = entry.summary.elements;
  json["flags"] = FlagsJson(*entry.recipe);
  if (entry.recipe->input.is_table()) {
    Json& columns = json["columns"] = Json::array();
    for (const ColumnSummary& column : entry.summary.columns) columns.push_back(ColumnJson(column));
  }
  return json.dump();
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
  return json.dump();
}

}  // namespace curvesum::cli
