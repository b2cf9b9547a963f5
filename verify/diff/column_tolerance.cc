#include "curvesum/verify/diff/column_tolerance.h"

#include <algorithm>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/time_zone.h"
#include "curvesum/verify/sides/columns.h"

namespace curvesum::verify {
namespace {

using enum ValueType;

template <typename... Parts>
absl::Status Refusal(std::string_view name, const Parts&... parts) {
  return absl::InvalidArgumentError(
      absl::StrCat("--tolerance names ", Quoted(name), ", which ", parts...));
}

// As for other flags, a column's new name wins over another's old one.
std::optional<size_t> ColumnNamed(const std::string& name, const input::Schema& common,
                                  const std::array<SideReading, 2>& readings) {
  const std::string normal = record::NormalizeName(name);
  for (const auto member : {&input::SourceColumn::name, &input::SourceColumn::own_name}) {
    for (const SideReading& reading : readings) {
      for (size_t i = 0; i < reading.columns.size(); ++i)
        if (record::NormalizeName(reading.columns[i].source.*member) == normal) return i;
    }
  }
  const absl::StatusOr<std::vector<size_t>> loose = FindKey(common, {&name, 1});
  return loose.ok() ? std::optional(loose->front()) : std::nullopt;
}

absl::Status RequireQuantities(std::string_view name, ValueType type, const Tolerance& tolerance) {
  if (type == kBool || type == kHex || type == kBase64 || type == kUuid || type == kJson)
    return Refusal(name, "has the type ", record::NameOf(type),
                   " and so holds no numbers or times");
  if (tolerance.is_relative() && (type == kDate || type == kTimestamp))
    return Refusal(name, "has the type ", record::NameOf(type), "; give seconds, not a percentage");
  return absl::OkStatus();
}

}  // namespace

Quantity ColumnTolerance::QuantityOf(size_t side, std::optional<std::string_view> cell) const {
  std::string room;  // The quantity of a timestamp does not point into its text.
  const auto in_utc =
      zones[side] && cell ? table::RespelledIn(*zones[side], *cell, room) : std::nullopt;
  return Quantity::Of(in_utc ? in_utc : cell, decimal_comma[side]);
}

absl::StatusOr<std::vector<ColumnTolerance>> FindTolerances(
    std::span<const std::pair<std::string, std::string>> given, const DiffResult& table,
    const std::array<SideReading, 2>& readings) {
  std::vector<ColumnTolerance> all;
  for (const auto& [name, text] : given) {
    if (std::ranges::any_of(table.sides, &DiffResult::SideResult::is_sketch)) {
      return absl::InvalidArgumentError(
          "--tolerance cannot be used with a sketch, which holds no values; give the data, or make "
          "the sketch with --round");
    }
    const std::optional<size_t> column = ColumnNamed(name, table.schema, readings);
    if (!column) return Refusal(name, "is not among the columns that are compared");
    if (table.key.empty()) {
      return absl::InvalidArgumentError(
          "--tolerance needs a key to pair the rows by, and there is no primary key; pass --key");
    }
    if (std::ranges::count(table.key, *column) != 0) return Refusal(name, "is part of the key");
    std::erase_if(all, [&](const ColumnTolerance& earlier) { return earlier.column == column; });
    const absl::StatusOr<Tolerance> tolerance = Tolerance::Parse(text);
    CURVESUM_RETURN_IF_ERROR(At("--tolerance", tolerance.status()));
    ColumnTolerance& own = all.emplace_back(ColumnTolerance{*column, *tolerance});
    for (const size_t side : {0, 1}) {
      const SideReading::Column& read = readings[side].columns[*column];
      CURVESUM_RETURN_IF_ERROR(
          RequireQuantities(name, read.source.type().value_or(kText), *tolerance));
      own.decimal_comma[side] = readings[side].options.decimal_comma && !read.is_respelled();
      if (read.is_respelled() || read.source.type().value_or(kText) != kText) continue;
      for (const auto& [zoned_column, zone] : readings[side].options.choice.time_zones)
        if (zoned_column.empty()) own.zones[side] = zone;
    }
  }
  std::ranges::sort(all, {}, &ColumnTolerance::column);
  return all;
}

}  // namespace curvesum::verify
