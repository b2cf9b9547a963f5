#include "curvesum/verify/repair/values.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/text.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/fit.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {
namespace {

using table::OwnType;
using Storage = SqlValue::Storage;

// A value, and the type whose spelling it has.
struct TypedValue {
  std::string spelling;
  std::optional<OwnType> type;
};

// The left's value as its source has it, and then as the flags read it, but with all its digits.
std::vector<TypedValue> WaysToSee(const GivenColumn& from, const SqlValue& given,
                                  table::Cell compared) {
  table::CellRule rule = from.source.rule;
  std::vector<TypedValue> ways = {{given.spelling, rule.own}};
  const bool narrows = rule.type == ValueType::kFloat32 || rule.type == ValueType::kFloat64;
  const std::optional<ValueType> type = narrows ? ValueType::kNumber : from.source.type();
  const std::optional<OwnType> read = from.source.given_type ? OwnType{*type} : rule.own;
  if (!rule.digits && !narrows) {
    if (compared)
      ways.push_back({std::string(*compared), from.carried_type ? from.carried_type : read});
    return ways;
  }
  if (rule.digits) rule.digits->places = UINT32_MAX / 2;
  if (narrows) rule.type = ValueType::kNumber;
  table::CellRule::Room room;
  if (const table::Cell whole = rule.Apply(given.spelling, room).value_or(std::nullopt))
    ways.push_back({std::string(*whole), read});
  return ways;
}

Storage StorageLike(const std::optional<OwnType>& type, const SqlValue& given) {
  if (given.storage != Storage::kUnknown || !type) return given.storage;
  if (type->type == ValueType::kNumber || type->type == ValueType::kBool)
    return type->float_bits != 0 ? Storage::kReal : Storage::kInteger;
  return type->type == ValueType::kHex ? Storage::kBlob : Storage::kText;
}

}  // namespace

SqlRow ExactRow(std::string_view exact, table::Engine engine) {
  const record::Cells cells = record::CellsOf(exact);
  SqlRow row(cells.size() / 2);
  for (size_t i = 0; i < row.size(); ++i) {
    if (!cells[i]) continue;
    SqlValue& value =
        row[i].emplace(SqlValue{.spelling = std::string(*cells[i]), .is_native = true});
    table::Cell printed = cells[row.size() + i];
    if (engine == table::Engine::kSqlite && printed && !printed->empty()) {
      value.storage = static_cast<Storage>(std::string_view("irtb").find(printed->front()) + 1);
      printed = value.storage == Storage::kReal ? table::Cell() : printed->substr(1);
    }
    if (printed) value.text = *printed;
  }
  return row;
}

absl::StatusOr<SqlCell> NewValue(const GivenColumn& from, const SqlCell& given,
                                 table::Cell compared, const SqlTable& table,
                                 const ComparedColumn& to) {
  if (!given) return SqlCell();
  const bool same_type =
      from.engine == table.engine && from.source.native_type == to.native.declared && !to.strict &&
      from.charset == to.layout.charset && from.source.rule.own == to.source.rule.own;
  // Why the first value that would be compared rightly cannot be stored.
  absl::Status refusal;
  const auto fits = [&](const SqlValue& value) {
    if (!to.ReadsAs(value.spelling, compared)) return false;
    const absl::Status status = table.dialect->Literal(to, value).status();
    refusal.Update(status);
    return status.ok();
  };
  if (same_type && fits(*given)) return given;

  const std::optional<OwnType>& own = from.source.rule.own;
  SqlValue value = {.text = given->text.value_or(given->spelling)};
  // Text can keep how a number or JSON was written.
  const bool is_text = to.value_type() == ValueType::kText || to.value_type() == ValueType::kChar;
  if (is_text && own &&
      (own->type == ValueType::kNumber || (own->type == ValueType::kJson && !own->is_nested()))) {
    value.spelling = *value.text;
    value.storage = StorageLike(own, *given);
    if (fits(value)) return value;
  }
  for (const TypedValue& way : WaysToSee(from, *given, compared)) {
    for (std::string& form : to.FormsOf(way.spelling, way.type)) {
      const bool is_bytes =
          form.size() == record::kUuidBytes && IsSpelling(ValueType::kUuid, way.spelling);
      value.storage = form == given->spelling ? StorageLike(own ? own : way.type, *given)
                      : is_bytes              ? Storage::kBlob
                                              : StorageLike(way.type, {});
      value.spelling = std::move(form);
      if (fits(value)) return value;
    }
  }
  if (!compared) return SqlCell();
  return absl::InvalidArgumentError(absl::StrCat(
      to.native.declared.empty()       ? "it"
      : to.native.declared.size() > 40 ? to.native.name
                                       : to.native.declared,
      " cannot hold ", Quoted(given->spelling, 60), ": ",
      refusal.ok() ? "none of its values is compared as that one" : refusal.message()));
}

}  // namespace curvesum::verify
