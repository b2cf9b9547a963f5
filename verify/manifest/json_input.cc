#include "curvesum/verify/manifest/json_input.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/record/type_names.h"
#include "curvesum/verify/manifest/json_output.h"

namespace curvesum::verify {
namespace {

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

void ReadFlag(const JsonCursor& value, bool& flag) { flag = value.Bool(); }
void ReadFlag(const JsonCursor& value, uint64_t& flag) { flag = value.LargeCount(); }
void ReadFlag(const JsonCursor& value, std::string& flag) { flag = ReadBytes(value); }
void ReadFlag(const JsonCursor& value, std::optional<std::string>& flag) {
  flag = ReadBytes(value);
}
void ReadFlag(const JsonCursor& value, std::vector<std::string>& flag) { flag = ReadList(value); }

void ReadFlag(const JsonCursor& value, input::Format& flag) {
  flag = ReadWith(input::FormatNamed, value).value_or(input::Format());
}

void ReadFlag(const JsonCursor& value, std::optional<char>& flag) {
  const std::string text = value.String();
  if (text.size() != 1) value.Refuse("expected one character");
  flag = text[0];
}

void ReadFlag(const JsonCursor& value, std::vector<std::pair<std::string, std::string>>& renames) {
  renames.clear();
  for (const JsonCursor& item : value.Items())
    renames.push_back({ReadBytes(item["old"]), ReadBytes(item["new"])});
}

void ReadFlag(const JsonCursor& value, std::vector<std::pair<std::string, ValueType>>& types) {
  types.clear();
  for (const JsonCursor& item : value.Items()) {
    types.push_back({ReadBytes(item["column"]),
                     ReadWith(record::TypeNamed, item["type"]).value_or(ValueType())});
  }
}

void ReadFlag(const JsonCursor& value, std::vector<std::pair<std::string, uint32_t>>& digits) {
  digits.clear();
  for (const JsonCursor& item : value.Items())
    digits.push_back({ReadBytes(item["column"]), item["digits"].Count()});
}

ColumnSummary ReadColumn(const JsonCursor& column) {
  const JsonCursor digest = column["digest"];
  return {.name = ReadBytes(column["name"]),
          .nulls = column["nulls"].LargeCount(),
          .digest = digest.present() ? ReadWith(Digest::Parse, digest) : std::nullopt,
          .own_type = ReadOwnType(column)};
}

std::optional<ManifestEntry> ReadEntry(const JsonCursor& root) {
  root.ExpectVersion(kFormatVersion);
  const std::optional<Digest> digest = ReadWith(Digest::Parse, root["digest"]);
  if (!digest) return std::nullopt;
  ManifestEntry entry = {.summary = {*digest, root["elements"].LargeCount()},
                         .recipe = ReadRecipe(root),
                         .total = root["files"].present()};
  const bool database = entry.recipe->input.format == input::Format::kDatabase;
  entry.paths = entry.total ? ReadList(root["files"])
                            : std::vector{ReadBytes(root[database ? "source" : "file"])};
  if (database && root["table"].present()) entry.table = ReadBytes(root["table"]);
  if (database && root["schema"].present()) entry.schema = ReadBytes(root["schema"]);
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

std::string ReadBytes(const JsonCursor& value) {
  if (!value.is_object()) return value.String();
  std::string bytes;
  if (!absl::HexStringToBytes(value["hex"].String(), &bytes)) value.Refuse("expected hex digits");
  return bytes;
}

std::optional<table::OwnType> ReadOwnType(const JsonCursor& column) {
  const JsonCursor name = column["own_type"];
  if (!name.present()) return std::nullopt;
  const JsonCursor integer = column["integer"];
  const int bits = column["float_bits"].present() ? column["float_bits"].Count() : 0;
  if (bits != 0 && bits != 32 && bits != 64) column["float_bits"].Refuse("expected 32 or 64");
  return table::OwnType{ReadWith(record::TypeNamed, name).value_or(ValueType()),
                        integer.present() && integer.Bool(), static_cast<uint8_t>(bits)};
}

GivenFlags ReadGivenFlags(const JsonCursor& flags) {
  GivenFlags given;
  flags.ForEachMember([&](const std::string& name, const JsonCursor& value) {
    if (name == "null" && !value.is_array()) {
      given.names.insert(name);
      given.recipe.input.table.null = {ReadBytes(value)};
      return;
    }
    ForEachFlag(
        [&](std::string_view flag_name, auto& flag) {
          if (flag_name != name) return;
          given.names.insert(name);
          ReadFlag(value, flag);
        },
        given.recipe);
    if (!given.names.contains(name)) value.Refuse("this version of curvesum has no such flag");
  });
  return given;
}

Recipe ReadRecipe(const JsonCursor& stored) {
  const JsonCursor flags = stored["flags"];
  flags["format"].String();  // It must be there.
  Recipe recipe = ReadGivenFlags(flags).recipe;
  if (recipe.input.database.query)
    flags["query"].Refuse("a query is only ever taken from the command line");
  if (const absl::Status status = input::ValidateOptions(recipe.input); !status.ok())
    flags.Refuse(status.message());
  recipe.input.narrow = HasCoverage(recipe.input.format) && !stored["coverage"].present();
  return recipe;
}

absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line) {
  std::optional<ManifestEntry> entry;
  const absl::Status status =
      ParseJson(line, [&](const JsonCursor& root) { entry = ReadEntry(root); });
  if (!status.ok()) return status;
  return *std::move(entry);
}

}  // namespace curvesum::verify
