#include "curvesum/input/formats/parquet/pandas_index.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "arrow/builder.h"
#include "nlohmann/json.hpp"

namespace curvesum::input {
namespace {

std::optional<std::string> NameIn(const nlohmann::json& object) {
  const nlohmann::json& name = object.at("name");
  if (name.is_null()) return std::nullopt;
  return name.is_string() ? name.get<std::string>() : name.dump();
}

}  // namespace

uint64_t IndexLevel::Range::size() const {
  const __int128 span = static_cast<__int128>(stop) - start;
  if (step == 0 || span == 0 || (span < 0) != (step < 0)) return 0;
  return (span + step - (step < 0 ? -1 : 1)) / step;
}

arrow::Result<std::shared_ptr<arrow::Array>> IndexLevel::Range::Values(uint64_t first,
                                                                       int64_t count) const {
  arrow::Int64Builder builder(arrow::system_memory_pool());
  ARROW_RETURN_NOT_OK(builder.Reserve(count));
  for (uint64_t row = first; row < first + count; ++row)
    builder.UnsafeAppend(static_cast<int64_t>(start + row * step));
  return builder.Finish();
}

std::optional<std::vector<IndexLevel>> ReadPandasIndex(std::string_view metadata) {
  std::vector<IndexLevel> levels;
  try {
    const nlohmann::json frame = nlohmann::json::parse(metadata);
    for (const nlohmann::json& level : frame.at("index_columns")) {
      if (level.is_object()) {
        levels.push_back({NameIn(level), absl::StrCat("__index_level_", levels.size(), "__"),
                          IndexLevel::Range{level.at("start"), level.at("stop"), level.at("step")},
                          /*numbers_the_rows=*/true});
        continue;
      }
      IndexLevel& stored = levels.emplace_back(IndexLevel{std::nullopt, level});
      for (const nlohmann::json& column : frame.at("columns")) {
        if (column.value("field_name", "") != stored.field) continue;
        stored.name = NameIn(column);
        const std::string type = column.value("pandas_type", "");
        stored.numbers_the_rows =
            type.starts_with("int") || type.starts_with("uint") || type == "empty";
      }
    }
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  const auto unnamed = std::ranges::count(levels, std::optional<std::string>(), &IndexLevel::name);
  for (IndexLevel& level : levels) level.numbers_the_rows &= !level.name && unnamed == 1;
  return levels;
}

}  // namespace curvesum::input
