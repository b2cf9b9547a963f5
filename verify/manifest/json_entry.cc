#include "curvesum/verify/manifest/json_entry.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "curvesum/base/json_cursor.h"
#include "curvesum/base/json_text.h"
#include "curvesum/input/options/stored_flags.h"
#include "curvesum/verify/sides/own_type_json.h"

namespace curvesum::verify {
namespace {

std::vector<std::string> ReadList(const JsonCursor& list) {
  std::vector<std::string> items;
  for (const JsonCursor& item : list.Items()) items.push_back(input::ReadBytes(item));
  return items;
}

std::optional<Digest> ReadDigest(const JsonCursor& value) {
  absl::StatusOr<Digest> digest = Digest::Parse(value.String());
  if (digest.ok()) return *std::move(digest);
  value.Refuse(digest.status().message());
  return std::nullopt;
}

ColumnSummary ReadColumn(const JsonCursor& column) {
  const JsonCursor digest = column["digest"];
  return {.name = input::ReadBytes(column["name"]),
          .nulls = column["nulls"].LargeCount(),
          .digest = digest.present() ? ReadDigest(digest) : std::nullopt,
          .own_type = ReadOwnType(column)};
}

std::optional<ManifestEntry> ReadEntry(const JsonCursor& root) {
  root.ExpectVersion(kFormatVersion);
  const std::optional<Digest> digest = ReadDigest(root["digest"]);
  if (!digest) return std::nullopt;
  ManifestEntry entry = {.summary = {*digest, root["elements"].LargeCount()},
                         .flags = input::ReadStoredFlags(root),
                         .total = root["files"].present()};
  const bool database = entry.flags->format() == input::Format::kDatabase;
  entry.paths = entry.total ? ReadList(root["files"])
                            : std::vector{input::ReadBytes(root[database ? "source" : "file"])};
  if (database && root["table"].present()) entry.table = input::ReadBytes(root["table"]);
  if (database && root["schema"].present()) entry.schema = input::ReadBytes(root["schema"]);
  if (entry.total && (entry.paths.empty() || root["file"].present())) {
    root["files"].Refuse("expected at least one file here, and no `file` beside it");
  }
  if (entry.flags->options().is_table()) {
    for (const JsonCursor& column : root["columns"].Items()) {
      entry.summary.columns.push_back(ReadColumn(column));
    }
  }
  return entry;
}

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

absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line) {
  std::optional<ManifestEntry> entry;
  const absl::Status status =
      ParseJson(line, [&](const JsonCursor& root) { entry = ReadEntry(root); });
  if (!status.ok()) return status;
  return *std::move(entry);
}

}  // namespace curvesum::verify
