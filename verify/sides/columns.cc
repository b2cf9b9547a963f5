#include "curvesum/verify/sides/columns.h"

#include <algorithm>
#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::verify {
namespace {

// Release 0.2 stored neither the engine nor the form of a type.
bool MayHideACounterpart(const input::SourceColumn& stored, const input::SourceColumn& other) {
  using enum ValueType;
  using enum table::OwnType::Form;
  if (!stored.own_type || !other.own_type || stored.own_type->engine != table::Engine::kNone ||
      AreCounterparts(*stored.own_type, *other.own_type))
    return false;
  constexpr std::pair<ValueType, table::OwnType::Form> kForms[] = {
      {kNumber, kBits}, {kText, kBitString}, {kText, kSet}, {kHex, kGeometry},
      {kText, kPoint},  {kText, kMoney},     {kJson, kList}};
  return std::ranges::any_of(kForms, [&](const auto& form) {
    const table::OwnType guess = {.type = form.first, .form = form.second, .parts = {{kText}}};
    return guess.type == stored.type() && guess.type != other.type() &&
           AreCounterparts(guess, *other.own_type);
  });
}

}  // namespace

const input::SourceColumn* FindColumn(const input::Schema& schema, std::string_view name) {
  const auto found = std::ranges::lower_bound(
      schema.columns, name, {},
      [](const input::SourceColumn& column) { return std::string_view(column.name); });
  return found != schema.columns.end() && found->name == name ? &*found : nullptr;
}

absl::StatusOr<ColumnComparison> CompareColumns(const std::array<input::Schema, 2>& schemas,
                                                std::array<bool, 2> adjustable, bool carry_types) {
  if (schemas[0].is_table != schemas[1].is_table) {
    return absl::InvalidArgumentError("one side is a table and the other is not; check --format");
  }
  if (schemas[0].columns.empty()) return ColumnComparison{schemas[1]};
  if (schemas[1].columns.empty()) return ColumnComparison{schemas[0]};
  ColumnComparison result = {{.is_table = true}};
  const size_t shown = adjustable[0] ? 0 : 1;  // A sketch has forgotten the order of its columns.
  for (size_t side = 0; side < 2; ++side) {
    for (const input::SourceColumn& column : schemas[side].columns) {
      const input::SourceColumn* other = FindColumn(schemas[1 - side], column.name);
      input::Adjustment::Column& adjustment = result.adjustments[side].columns.emplace_back();
      if (other == nullptr) {
        adjustment.kept = false;
        result.only[side].push_back(column.name);
        result.rows_comparable &= adjustable[side];
        continue;
      }
      const bool counterparts =
          column.own_type && other->own_type &&
          (carry_types ? AreCounterparts(*column.own_type, *other->own_type)
                       : AreIntegerAndFloat(*column.own_type, *other->own_type));
      if (side == shown) result.common.columns.push_back(column);
      if (!counterparts) {
        if (adjustable[side] && carry_types)
          adjustment.carried_type = CarriedTo(column, other->own_type);
        if (side == shown && adjustment.carried_type && column.type() == ValueType::kHex)
          result.common.columns.back().own_type = adjustment.carried_type;
      } else if (!adjustable[side]) {
        if (!adjustable[1 - side]) result.inexact = column.name;
      } else if (!adjustable[1 - side] || GivesWayTo(*column.own_type, *other->own_type)) {
        adjustment.carried_type = other->own_type;
        if (side == shown && column.type() != other->type())
          result.common.columns.back().own_type = other->own_type;
      } else if (column.own_type->form == table::OwnType::Form::kPoint) {
        // PostgreSQL does not always print the shortest digits.
        adjustment.carried_type = column.own_type;
      }
      if (!adjustable[side] && carry_types && MayHideACounterpart(column, *other))
        result.vague[side].push_back(column.name);
    }
  }
  result.rows_comparable &= !result.common.columns.empty();
  for (const input::Schema& schema : schemas) {
    if (result.common.key.empty() && FindKey(result.common, schema.key).ok())
      result.common.key = schema.key;
  }
  return result;
}

bool IsWellFormed(const input::Schema& schema) {
  return (schema.is_table || schema.columns.empty()) &&
         std::ranges::adjacent_find(schema.columns, std::greater_equal(),
                                    &input::SourceColumn::name) == schema.columns.end();
}

absl::StatusOr<std::vector<size_t>> FindKey(const input::Schema& schema,
                                            std::span<const std::string> names) {
  std::vector<size_t> key;
  for (const std::string& name : names) {
    const input::SourceColumn* column = FindColumn(schema, record::NormalizeName(name));
    const auto is_alike = [&](const input::SourceColumn& each) {
      return LooseName(each.name) == LooseName(name);
    };
    if (column == nullptr && std::ranges::count_if(schema.columns, is_alike) == 1)
      column = &*std::ranges::find_if(schema.columns, is_alike);
    if (column == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the key names ", Quoted(name), ", which is not among the columns that are compared"));
    }
    const size_t place = column - schema.columns.data();
    if (std::ranges::count(key, place) == 0) key.push_back(place);
  }
  return key;
}

}  // namespace curvesum::verify
