#include "curvesum/cli/json_input.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "curvesum/bazel/json_cursor.h"
#include "curvesum/cli/json_output.h"

namespace curvesum::cli {
namespace {

std::string ReadBytes(const JsonCursor& value) {
  if (!value.is_object()) return value.String();
  std::string bytes;
  if (!absl::HexStringToBytes(value["hex"].String(), &bytes)) value.Refuse("expected hex digits");
  return bytes;
}

std::vector<std::string> ReadList(const JsonCursor& list) {
  std::vector<std::string> items;
  for (const JsonCursor& item : list.Items()) items.push_back(ReadBytes(item));
  return items;
}

// What `parse` makes of a string.
template <typename Value>
std::optional<Value> ReadWith(absl::StatusOr<Value> (*parse)(std::string_view),
                              const JsonCursor& value) {
  absl::StatusOr<Value> parsed = parse(value.String());
  if (parsed.ok()) return *std::move(parsed);
  value.Refuse(parsed.status().message());
  return std::nullopt;
}

void ReadTableFlag(std::string_view name, const JsonCursor& value, TableOptions& table) {
  if (name == "delimiter") {
    const std::string delimiter = value.String();
    if (delimiter.size() != 1) value.Refuse("expected one character");
    table.delimiter = delimiter[0];
  } else if (name == "no_header") {
    table.no_header = value.Bool();
  } else if (name == "skip_rows") {
    table.skip_rows = value.LargeCount();
  } else if (name == "allow_empty") {
    table.allow_empty = value.Bool();
  } else if (name == "columns") {
    table.columns = ReadList(value);
  } else if (name == "exclude_columns") {
    table.exclude_columns = ReadList(value);
  } else if (name == "rename") {
    for (const JsonCursor& item : value.Items()) {
      table.rename.push_back({ReadBytes(item["old"]), ReadBytes(item["new"])});
    }
  } else if (name == "type") {
    for (const JsonCursor& item : value.Items()) {
      table.type.push_back(
          {ReadBytes(item["column"]), ReadWith(TypeNamed, item["type"]).value_or(ValueType())});
    }
  } else if (name == "null") {
    table.null = ReadBytes(value);
  } else if (name == "empty_as_null") {
    table.empty_as_null = value.Bool();
  } else {
    value.Refuse("this version of curvesum has no such flag");
  }
}

Recipe ReadRecipe(const JsonCursor& flags) {
  Recipe recipe;
  InputOptions& input = recipe.input;
  input.format = ReadWith(FormatNamed, flags["format"]).value_or(Format());
  for (const std::string& name : flags.Names()) {
    if (name == "raw") {
      input.raw = flags[name].Bool();
    } else if (name == "skip_blank") {
      input.skip_blank = flags[name].Bool();
    } else if (name == "domain") {
      recipe.domain = ReadBytes(flags[name]);
    } else if (name != "format") {
      ReadTableFlag(name, flags[name], input.table);
    }
  }
  if (const absl::Status status = CheckOptions(input); !status.ok()) flags.Refuse(status.message());
  return recipe;
}

ColumnSummary ReadColumn(const JsonCursor& column) {
  const JsonCursor digest = column["digest"];
  return {.name = ReadBytes(column["name"]),
          .nulls = column["nulls"].LargeCount(),
          .digest = digest.present() ? ReadWith(Digest::Parse, digest) : std::nullopt};
}

std::optional<ManifestEntry> ReadEntry(const JsonCursor& root) {
  root.ExpectVersion(kFormatVersion);
  const std::optional<Digest> digest = ReadWith(Digest::Parse, root["digest"]);
  if (!digest) return std::nullopt;
  ManifestEntry entry = {.summary = {*digest, root["elements"].LargeCount()},
                         .recipe = ReadRecipe(root["flags"]),
                         .total = root["files"].present()};
  entry.paths = entry.total ? ReadList(root["files"]) : std::vector{ReadBytes(root["file"])};
  if (entry.total && (entry.paths.empty() || root["file"].present())) {
    root["files"].Refuse("expected at least one file here, and no `file` beside it");
  }
  if (entry.recipe->input.is_table()) {
    for (const JsonCursor& column : root["columns"].Items()) {
      entry.summary.columns.push_back(ReadColumn(column));
    }
  }
  return entry;
}

}  // namespace

absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line) {
  std::optional<ManifestEntry> entry;
  const absl::Status status =
      ParseJson(line, [&](const JsonCursor& root) { entry = ReadEntry(root); });
  if (!status.ok()) return status;
  return *std::move(entry);
}

}  // namespace curvesum::cli
