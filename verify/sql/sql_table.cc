#include "curvesum/verify/sql/sql_table.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/carried_rule.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/fit.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {
namespace {

using table::OwnType;

const Dialect* DialectOf(table::Engine engine) {
  if (engine == table::Engine::kPostgresql) return &PostgresDialect();
  if (engine == table::Engine::kMysql) return &MysqlDialect();
  return engine == table::Engine::kSqlite ? &SqliteDialect() : nullptr;
}

void AddFormsOfUuid(std::string_view uuid, std::vector<std::string>& forms) {
  const std::string digits = absl::StrReplaceAll(uuid, {{"-", ""}});
  for (const std::string& text : {std::string(uuid), digits, absl::StrCat("{", uuid, "}")})
    forms.insert(forms.end(), {text, absl::AsciiStrToUpper(text)});
  std::string room;
  forms.emplace_back(*record::Respelled(ValueType::kHex, digits, room));
}

// Undoes a zone, an epoch or the reading of a date as its midnight.
void AddFormsOfTimestamp(std::string_view timestamp, const std::optional<absl::TimeZone>& zone,
                         ValueType type, std::vector<std::string>& forms) {
  const std::optional<record::WrittenTimestamp> time = record::ReadTimestamp(timestamp);
  if (!time) return;
  std::string room;
  char* const out = record::RoomFor(timestamp, room);
  const int offset = zone ? zone->At(absl::FromUnixSeconds(time->seconds)).offset : 0;
  if (const char* const end = record::WriteTimestamp(time->seconds + offset, time->fraction, out)) {
    const std::string local(out, end - out);
    forms.insert(forms.end(), {local, local.substr(0, local.find(' '))});
  }
  if (!IsEpoch(type) || time->fraction.size() > 18) return;
  absl::int128 number = time->seconds;
  for (const char digit : time->fraction) number = 10 * number + (digit - '0');
  const int exponent = 3 * (static_cast<int>(type) - static_cast<int>(ValueType::kEpochSeconds)) -
                       static_cast<int>(time->fraction.size());
  forms.emplace_back(
      *record::Respelled(ValueType::kNumber, absl::StrFormat("%de%d", number, exponent), room));
}

}  // namespace

bool ComparedColumn::ReadsAs(table::Cell own, table::Cell compared) const {
  table::CellRule::Room room;
  if (own && !source.rule.keeps_all()) {
    const absl::StatusOr<table::Cell> ruled = source.rule.Apply(*own, room);
    if (!ruled.ok()) return false;
    own = *ruled;
  }
  if (!own || !carried_type) return own == compared;
  table::CarriedRule rule(*carried_type, source.own_type, {.zone = source.zone});
  const absl::StatusOr<std::string_view> carried = rule.Apply(*own);
  return carried.ok() && *carried == compared;
}

std::vector<std::string> ComparedColumn::FormsOf(std::string_view value,
                                                 const std::optional<OwnType>& from) const {
  std::vector<std::string> forms = {std::string(value)};
  if (source.rule.keeps_all() && !carried_type && from == type) return forms;
  if (type && from != type) {
    table::CarriedRule rule(*type, from, {});
    if (const absl::StatusOr<std::string_view> own = rule.Apply(value); own.ok())
      forms.emplace_back(*own);
  }
  if (IsSpelling(ValueType::kBool, value)) forms.emplace_back(value == "true" ? "1" : "0");
  if (IsSpelling(ValueType::kUuid, value)) AddFormsOfUuid(value, forms);
  if (source.rule.type == ValueType::kHex) forms.push_back(absl::BytesToHexString(value));
  if (source.rule.type == ValueType::kBase64) forms.push_back(absl::Base64Escape(value));
  AddFormsOfTimestamp(value, source.rule.zone ? source.rule.zone : source.zone, source.rule.type,
                      forms);

  // A column that takes any text may read `true` or a UUID's letters alike, but is not meant for
  // them.
  const bool wants_bytes =
      value_type() == ValueType::kHex && native.Number(0, 0) != 32 && native.Number(0, 0) != 36;
  const bool wants_digit =
      value_type() == ValueType::kNumber || native.text.empty() || native.text == "any";
  std::ranges::stable_partition(forms, [&](const std::string& form) {
    return IsSpelling(ValueType::kBool, value)
               ? wants_digit && form.size() == 1
               : wants_bytes && IsSpelling(ValueType::kUuid, value) &&
                     form.size() == record::kUuidBytes;
  });
  return forms;
}

bool ComparedColumn::has_few_forms() const {
  using enum ValueType;
  const table::CellRule& rule = source.rule;
  const ValueType own = value_type();
  const ValueType compared = carried_type ? carried_type->type : source.type().value_or(kText);
  if (is_expression || rule.digits || rule.zone || !rule.null_texts.empty() || rule.empty_as_null)
    return false;
  if (own == kJson || own == kInterval ||
      (type && (type->float_bits != 0 || type->form == OwnType::Form::kPoint)))
    return false;
  // SQLite keeps the text of a time as it was given.
  if (type && type->engine == table::Engine::kSqlite && (own == kTimestamp || own == kTime))
    return false;
  if (compared == kUuid || (compared == kBool && own == kNumber)) return true;
  return rule.type == kText &&
         (!carried_type || (!type && compared == kNumber && carried_type->integer));
}

std::optional<SqlTable> SqlTable::Of(const input::Schema& schema,
                                     const input::Adjustment& adjustment,
                                     const input::InputOptions& options) {
  const std::optional<input::TableRules>& rules = schema.rules;
  const std::vector<input::SourceColumn>& columns = schema.columns;
  table::Engine engine = rules ? rules->engine : table::Engine::kNone;
  for (const input::SourceColumn& column : columns) {
    if (column.own_type) engine = column.own_type->engine;
  }
  SqlTable table = {engine, DialectOf(engine)};
  if (table.dialect == nullptr) return std::nullopt;
  if (rules && rules->layout) table.layout = *rules->layout;
  for (size_t i = 0; i < columns.size(); ++i) {
    const input::SourceColumn& source = columns[i];
    const auto [kept, carried_type] =
        i < adjustment.columns.size() ? adjustment.columns[i] : input::Adjustment::Column();
    if (!kept) continue;
    ComparedColumn column = {
        {{source.own_name}, source.rule.own, NativeType(source.native_type), table.layout.strict},
        source,
        carried_type};
    if (column.type) column.type->engine = engine;
    column.strict |= !table.layout.rowid.empty() && column.native.text == "integer" &&
                     rules->key == std::vector{source.own_name};
    const auto known =
        std::ranges::find(table.layout.columns, source.own_name, &input::TableLayout::Column::name);
    if (known != table.layout.columns.end()) column.layout = *known;
    column.is_expression = std::ranges::any_of(options.expressions, [&](const auto& each) {
      return LooseName(each.first) == LooseName(source.name) ||
             LooseName(each.first) == LooseName(source.own_name);
    });
    table.columns.push_back(std::move(column));
  }
  return table;
}

std::optional<std::vector<size_t>> SqlTable::Find(std::span<const std::string> names) const {
  std::vector<size_t> places;
  for (const std::string& name : names) {
    const auto found = std::ranges::find_if(
        columns, [&](const ComparedColumn& column) { return column.layout.name == name; });
    if (found == columns.end()) return std::nullopt;
    places.push_back(found - columns.begin());
  }
  return places;
}

}  // namespace curvesum::verify
