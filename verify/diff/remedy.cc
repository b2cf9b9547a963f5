#include "curvesum/verify/diff/remedy.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/json_text.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/storage/encoding.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/time_zone.h"
#include "curvesum/verify/diff/side_pair.h"

namespace curvesum::verify {
namespace {

std::string InToml(const std::string& text) { return JsonLine(Json(Printable(text))); }

std::string AsTomlKey(const std::string& name) {
  const auto is_bare = [](char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte == '-';
  };
  return std::ranges::all_of(name, is_bare) ? name : InToml(name);
}

bool IsAscii(std::string_view text) { return std::ranges::all_of(text, absl::ascii_isascii); }

ValueType ReadAs(const SideReading::Column& column) {
  return column.carried_type ? column.carried_type->type
                             : column.source.given_type.value_or(ValueType::kText);
}

bool IsReadAsNumbers(const SideReading::Column& column) {
  using enum ValueType;
  const ValueType type = ReadAs(column);
  return type == kNumber || type == kFloat32 || type == kFloat64 ||
         (type == kText && column.shortened);
}

bool IsReadAsBytes(const SideReading::Column& column) {
  using enum ValueType;
  const ValueType type = ReadAs(column);
  return type == kHex || type == kBase64;
}

absl::StatusOr<table::CellRule> RuleOfColumn(const Remedy::ForSide& own, const SideReading& reading,
                                             size_t index) {
  const SideReading::Column& column = reading.columns[index];
  table::ChosenColumn chosen = {record::FieldWriter(column.source.name, 0), 0, own.type};
  if (!own.zone.empty()) {
    CURVESUM_ASSIGN_OR_RETURN(chosen.zone, table::TimeZoneNamed(own.zone));
    chosen.type = ValueType::kTimestamp;
  }
  return table::CellRule::For(
      chosen, column.source.own_type,
      {.decimal_comma =
           own.decimal_comma || (reading.options.decimal_comma && !column.is_respelled())});
}

}  // namespace

std::optional<Remedy> Remedy::PartForTable() const {
  Remedy part = {.sides = sides, .empty_as_null = empty_as_null};
  for (ForSide& side : part.sides) {
    side.type.reset();
    side.zone.clear();
  }
  return part == Remedy() ? std::nullopt : std::optional(std::move(part));
}

void Remedy::SpellInto(Finding& finding, const std::optional<TableInSet>& table) const {
  const std::string name = absl::StrCat(table ? table->name + "." : "", finding.column, "=");
  const auto add = [&](std::string_view side, std::string_view flag, const std::string& value) {
    finding.flags.insert(finding.flags.end(),
                         {absl::StrCat("--", side, side.empty() ? "" : "-", flag), value});
  };
  // With no values, it is a switch.
  const auto add_for_table = [&](std::string_view side, std::string_view flag,
                                 const std::vector<std::string>& values) {
    if (table && table->count > 1) {
      std::string value = absl::StrJoin(
          values, ", ", [](std::string* out, const std::string& each) { *out += InToml(each); });
      if (values.size() != 1) value = values.empty() ? "true" : absl::StrCat("[", value, "]");
      finding.config.push_back(absl::StrCat("table.", AsTomlKey(table->name), ".", side,
                                            side.empty() ? "" : ".", flag, " = ", value));
      return;
    }
    for (const std::string& value : values) add(side, flag, value);
    if (values.empty())
      finding.flags.push_back(absl::StrCat("--", side, side.empty() ? "" : "-", flag));
  };
  if (empty_as_null) add_for_table("", "empty-as-null", {});
  const bool one_type = sides[0].type && sides[0].type == sides[1].type;
  if (one_type) add("", "type", absl::StrCat(name, record::NameOf(*sides[0].type)));
  for (const size_t side : {0, 1}) {
    const ForSide& own = sides[side];
    if (own.type && !one_type)
      add(kSideNames[side], "type", absl::StrCat(name, record::NameOf(*own.type)));
    if (!own.zone.empty()) add(kSideNames[side], "time-zone", name + own.zone);
    if (!own.null.empty()) add_for_table(kSideNames[side], "null", own.null);
    if (!own.encoding.empty()) add_for_table(kSideNames[side], "encoding", {own.encoding});
    if (own.decimal_comma) add_for_table(kSideNames[side], "decimal-comma", {});
  }
}

RemedyRule::RemedyRule(const Remedy& remedy, const std::array<SideReading, 2>& readings)
    : remedy_(remedy), readings_(readings) {
  for (const size_t side : {0, 1}) {
    const Remedy::ForSide& own = remedy.sides[side];
    const std::optional<ValueType> type = readings[side].columns[remedy.column].source.type();
    const std::optional<std::string> usual = UsualNullText(readings[side].options);
    of_its_column_[side] = RuleOfColumn(own, readings[side], remedy.column);
    loses_nulls_[side] = !own.null.empty() && usual && std::ranges::count(own.null, *usual) == 0;
    may_fail_[side] = loses_nulls_[side] || !own.encoding.empty() || own.decimal_comma ||
                      (own.type && own.type != type) ||
                      (!own.zone.empty() && type != ValueType::kTimestamp);
    for (size_t i = 0; own.decimal_comma && i < readings[side].columns.size(); ++i) {
      const SideReading::Column& column = readings[side].columns[i];
      if (!IsReadAsNumbers(column)) continue;
      with_comma_[side].try_emplace(
          i, column.carried_type.value_or(table::OwnType{ValueType::kNumber}), std::nullopt,
          table::TextHabits{.decimal_comma = true});
    }
  }
}

absl::StatusOr<table::Cell> RemedyRule::Apply(size_t side, size_t column, table::Cell cell) {
  if (!cell && loses_nulls_[side]) return absl::InvalidArgumentError("NULL would become text");
  if (!cell) return cell;
  const Remedy::ForSide& own = remedy_.sides[side];
  const SideReading::Column& read = readings_[side].columns[column];
  if (!own.encoding.empty() && !IsAscii(*cell) && !IsReadAsBytes(read)) {
    CURVESUM_ASSIGN_OR_RETURN(converted_[side], input::InUtf8(*cell, own.encoding));
    cell = converted_[side];
  }
  if ((remedy_.empty_as_null && cell->empty()) ||
      (!cell->empty() && std::ranges::count(own.null, *cell) != 0))
    return table::Cell();
  if (const auto number = with_comma_[side].find(column); number != with_comma_[side].end())
    return number->second.Apply(*cell);
  if (column != remedy_.column) return cell;
  CURVESUM_RETURN_IF_ERROR(of_its_column_[side].status());
  return of_its_column_[side]->Apply(*cell, rooms_[side]);
}

std::optional<std::string> UsualNullText(const input::InputOptions& options) {
  if (!IsDelimited(options.format) || !options.null.empty()) return std::nullopt;
  return options.format == input::Format::kCsv ? "" : "\\N";
}

}  // namespace curvesum::verify
