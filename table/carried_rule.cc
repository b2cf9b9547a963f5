#include "curvesum/table/carried_rule.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/counterparts.h"
#include "curvesum/table/exported_bytes.h"
#include "curvesum/table/exported_floats.h"
#include "curvesum/table/geometry.h"
#include "curvesum/table/json_parts.h"
#include "curvesum/table/money.h"
#include "curvesum/table/nested_text.h"
#include "curvesum/table/time_zone.h"

namespace curvesum::table {
namespace {

using Form = OwnType::Form;

// Whether JSON could have one of its innermost parts under another spelling.
bool HasPartsToSpell(const OwnType& type) {
  using enum ValueType;
  if (type.type == kJson) return std::ranges::any_of(type.parts, HasPartsToSpell);
  if (type.type == kNumber) return type.float_bits != 0;
  return type.type == kText ? type.form == Form::kMoney : type.type != kBool;
}

}  // namespace

CarriedRule::CarriedRule(OwnType theirs, std::optional<OwnType> own, const TextHabits& habits)
    : theirs_(std::move(theirs)),
      own_(std::move(own)),
      habits_(habits),
      engine_(own_ ? Engine::kNone : theirs_.engine),
      counterpart_(own_ && (AreCounterparts(*own_, theirs_) || theirs_.form == Form::kPoint)),
      has_parts_to_spell_(HasPartsToSpell(theirs_)) {}

absl::StatusOr<std::string_view> CarriedRule::Apply(std::string_view text) {
  if (counterpart_) return SpellAsCounterpart(text, *own_, theirs_, room_, spare_);
  if (theirs_.type == ValueType::kJson) return Json(text).value_or(text);
  if (theirs_.form == Form::kBits) {
    if (const Spelling number = Bits(text)) return *number;
  }
  std::string_view read = text;
  const bool number = theirs_.type == ValueType::kNumber;
  if (habits_.decimal_comma && (number || theirs_.form == Form::kMoney)) {
    if (number && LooksLikeACode(text, theirs_.integer)) return text;
    if (const Spelling money = MoneyOfLocalText(theirs_, text, room_)) return *money;
    CURVESUM_ASSIGN_OR_RETURN(read, WithDecimalPoint(text, pointed_));
  }
  return Scalar(theirs_, read).value_or(text);
}

CarriedRule::Spelling CarriedRule::Scalar(const OwnType& type, std::string_view text) {
  if (type.form == Form::kMoney) {
    if (const Spelling money = MoneyOfLocalText(type, text, room_)) return money;
    const Spelling amount = LooksLikeACode(text, false)
                                ? std::nullopt
                                : record::Respelled(ValueType::kNumber, text, spare_);
    return amount ? MoneyOfAmount(type, *amount, room_) : std::nullopt;
  }
  switch (type.type) {
    case ValueType::kText:
      return text;
    case ValueType::kNumber:
      return Number(type, text);
    case ValueType::kTimestamp:
      return Timestamp(text);
    case ValueType::kHex:
      return Bytes(text);
    case ValueType::kUuid: {
      const bool of_bytes = own_ && own_->type == ValueType::kHex;
      if (engine_ == Engine::kSqlite && habits_.from_json)
        text = BytesOfSqliteJson(text, spare_).value_or(text);
      if (text.size() != record::kUuidBytes || (!of_bytes && engine_ != Engine::kSqlite))
        return of_bytes ? std::nullopt : record::Respelled(type.type, text, room_);
      char* const out = record::RoomFor(text, room_);
      return std::string_view(out, record::SpellUuid(text.data(), out));
    }
    default:
      return record::Respelled(type.type, text, room_);
  }
}

CarriedRule::Spelling CarriedRule::Number(const OwnType& type, std::string_view text) {
  const bool filled =
      type.form == Form::kZeroFilled && text.size() == type.size && text.starts_with('0');
  if (!filled && LooksLikeACode(text, type.integer)) return std::nullopt;
  const Spelling number = record::Respelled(ValueType::kNumber, text, room_);
  if (!number) return number;
  if (engine_ != Engine::kSqlite)
    return type.float_bits != 0 ? FloatBehind(*number, type, engine_, spare_) : number;
  // Any column of SQLite can hold a float, which it always writes with a point.
  if (text.ends_with("9.0e+999") && text.size() <= 9) return record::SpellInfinity(text[0] == '-');
  return absl::StrContains(text, '.') ? FloatBehind(*number, type, engine_, spare_) : number;
}

CarriedRule::Spelling CarriedRule::Timestamp(std::string_view text) {
  if (const Spelling shifted = habits_.zone ? RespelledIn(*habits_.zone, text, room_) : Spelling())
    return shifted;
  if (const Spelling time = record::Respelled(ValueType::kTimestamp, text, room_)) return time;
  // SQLite's julianday() gives a float.
  if (engine_ == Engine::kSqlite && absl::StrContains(text, '.'))
    return Number({ValueType::kNumber, false, 64}, text);
  // MySQL also has times that are on no day of the calendar, such as 0000-00-00 00:00:00.000.
  if (engine_ != Engine::kMysql || text.size() < 20 || text[19] != '.') return std::nullopt;
  return record::WithoutTrailing('.', record::WithoutTrailing('0', text));
}

CarriedRule::Spelling CarriedRule::Bytes(std::string_view text) {
  if (engine_ == Engine::kMysql && habits_.from_json) {
    if (const Spelling bytes = BytesOfMysqlJson(text, room_)) return bytes;
    const Spelling json = theirs_.form == Form::kGeometry
                              ? record::Respelled(ValueType::kJson, text, spare_)
                              : std::nullopt;
    if (const Spelling geometry = json ? GeometryOfGeoJson(*json, room_) : json) return geometry;
  }
  if (!habits_.engines_own_way) {
    if (const Spelling bytes = record::Respelled(ValueType::kHex, text, room_)) return bytes;
  }
  if (engine_ == Engine::kDuckdb) return BytesOfDuckdbText(text, room_);
  if (engine_ == Engine::kSqlite && habits_.from_json) return BytesOfSqliteJson(text, room_);
  return std::nullopt;
}

CarriedRule::Spelling CarriedRule::Bits(std::string_view text) {
  Spelling bytes = habits_.from_json ? BytesOfMysqlJson(text, spare_) : std::nullopt;
  if (!bytes && habits_.engines_own_way) bytes = text;
  if (!bytes && text.starts_with("0x")) bytes = record::Respelled(ValueType::kHex, text, spare_);
  if (!bytes || bytes->size() != (theirs_.size + 7U) / 8 || bytes->size() > sizeof(uint64_t))
    return std::nullopt;
  uint64_t number = 0;
  for (const char byte : *bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return room_ = absl::StrCat(number);
}

// Inside a nested value, DuckDB has only its own way to write bytes.
CarriedRule::Spelling CarriedRule::Part(const OwnType& type, std::string_view text) {
  if (type.type == ValueType::kHex && engine_ == Engine::kDuckdb)
    return BytesOfDuckdbText(text, room_);
  return Scalar(type, text);
}

CarriedRule::Spelling CarriedRule::Json(std::string_view text) {
  const bool nested = !own_ && theirs_.is_nested();
  const PartSpeller part = [this](const OwnType& type, std::string_view written) {
    return Part(type, written);
  };
  if (nested && !habits_.from_json) {
    const Spelling value =
        engine_ == Engine::kDuckdb ? SpellDuckdbText(theirs_, text, part, nested_) : std::nullopt;
    if (value) return value;
    if (const Spelling array = SpellPostgresText(theirs_, text, part, nested_)) return array;
  }
  const Spelling json = record::Respelled(ValueType::kJson, text, json_);
  if (!json) return json;
  if (nested) return has_parts_to_spell_ ? WithPartsRespelled(theirs_, *json, part, nested_) : json;
  if (!json->starts_with('"') || habits_.engines_own_way || own_ ||
      !HasTwoExports(theirs_, habits_.from_json))
    return json;
  std::string_view string = *json;
  return record::Respelled(ValueType::kJson, TakeJsonString(string, spare_), room_).value_or(*json);
}

}  // namespace curvesum::table
