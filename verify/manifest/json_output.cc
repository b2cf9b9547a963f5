#include "curvesum/verify/manifest/json_output.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "curvesum/base/json_text.h"
#include "curvesum/record/type_names.h"

namespace curvesum::verify {
namespace {

template <typename Value>
Json FlagJson(const Value& value) {
  return value;
}

Json FlagJson(input::Format format) { return NameOf(format); }
Json FlagJson(const std::string& bytes) { return JsonBytes(bytes); }
Json FlagJson(const std::optional<std::string>& bytes) { return JsonBytes(*bytes); }
Json FlagJson(const std::optional<char>& character) { return std::string(1, *character); }

Json FlagJson(const std::pair<std::string, std::string>& rename) {
  return {{"old", JsonBytes(rename.first)}, {"new", JsonBytes(rename.second)}};
}

Json FlagJson(const std::pair<std::string, ValueType>& type) {
  return {{"column", JsonBytes(type.first)}, {"type", record::NameOf(type.second)}};
}

Json FlagJson(const std::pair<std::string, uint32_t>& digits) {
  return {{"column", JsonBytes(digits.first)}, {"digits", digits.second}};
}

template <typename Item>
Json FlagJson(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(FlagJson(item));
  return list;
}

Json ColumnJson(const ColumnSummary& column) {
  Json json = {{"name", JsonBytes(column.name)}, {"nulls", column.nulls}};
  if (column.digest) json["digest"] = column.digest->ToString();
  AddOwnType(column.own_type, json);
  return json;
}

}  // namespace

Json FlagsJson(const Recipe& recipe) {
  const Recipe defaults;
  Json flags;
  ForEachFlag(
      [&](std::string_view name, const auto& value, const auto& by_default) {
        const bool always =
            name == "format" || name == "raw" || name == "skip_blank" || name == "domain";
        if (always || value != by_default) flags[name] = FlagJson(value);
      },
      recipe, defaults);
  if (const std::vector<std::string>& null = recipe.input.table.null; null.size() == 1)
    flags["null"] = JsonBytes(null.front());
  flags.erase("query");
  return flags;
}

void AddRecipe(const Recipe& recipe, Json& stored) {
  stored["flags"] = FlagsJson(recipe);
  if (HasCoverage(recipe.input.format) && !recipe.input.narrow) stored["coverage"] = 2;
}

void AddOwnType(const std::optional<table::OwnType>& type, Json& column) {
  if (type) column["own_type"] = record::NameOf(type->type);
  if (type && type->integer) column["integer"] = true;
  if (type && type->float_bits != 0) column["float_bits"] = type->float_bits;
}

std::string FormatJsonEntry(const ManifestEntry& entry) {
  Json json;
  json["format_version"] = kFormatVersion;
  json["digest"] = entry.summary.digest.ToString();
  if (entry.total) {
    json["files"] = FlagJson(entry.paths);
  } else {
    json[entry.recipe->input.format == input::Format::kDatabase ? "source" : "file"] =
        JsonBytes(entry.paths.front());
  }
  if (entry.table) json["table"] = JsonBytes(*entry.table);
  if (!entry.schema.empty()) json["schema"] = JsonBytes(entry.schema);
  json["elements"] = entry.summary.elements;
  AddRecipe(*entry.recipe, json);
  if (entry.recipe->input.is_table()) {
    Json& columns = json["columns"] = Json::array();
    for (const ColumnSummary& column : entry.summary.columns) columns.push_back(ColumnJson(column));
  }
  return JsonLine(json);
}

}  // namespace curvesum::verify
