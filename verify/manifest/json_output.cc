#include "curvesum/verify/manifest/json_output.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/base/json_text.h"
#include "curvesum/input/options/stored_flags.h"
#include "curvesum/verify/sides/own_type_json.h"

namespace curvesum::verify {
namespace {

Json ColumnJson(const ColumnSummary& column) {
  Json json = {{"name", JsonBytes(column.name)}, {"nulls", column.nulls}};
  if (column.digest) json["digest"] = column.digest->ToString();
  AddOwnType(column.own_type, json);
  return json;
}

}  // namespace

std::string FormatJsonEntry(const ManifestEntry& entry) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["digest"] = entry.summary.digest.ToString();
  if (entry.total) {
    json["files"] = JsonList(entry.paths);
  } else {
    json[entry.flags->format() == input::Format::kDatabase ? "source" : "file"] =
        JsonBytes(entry.paths.front());
  }
  if (entry.table) json["table"] = JsonBytes(*entry.table);
  if (!entry.schema.empty()) json["schema"] = JsonBytes(entry.schema);
  json["elements"] = entry.summary.elements;
  input::AddStoredFlags(*entry.flags, json);
  if (entry.flags->options().is_table()) {
    Json& columns = json["columns"] = Json::array();
    for (const ColumnSummary& column : entry.summary.columns) columns.push_back(ColumnJson(column));
  }
  return JsonLine(json);
}

}  // namespace curvesum::verify
