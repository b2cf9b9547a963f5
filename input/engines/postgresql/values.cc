#include "curvesum/input/engines/postgresql/values.h"

#include <utility>

#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/nested_text.h"

namespace curvesum::input {
namespace {

using table::OwnType;

ValueType ReadAs(const OwnType& type) {
  if (type.integer) return ValueType::kText;  // It is spelled already.
  if (type.float_bits == 0) return type.type;
  return type.float_bits == 32 ? ValueType::kFloat32 : ValueType::kFloat64;
}

}  // namespace

std::optional<OwnType> TypeOfOid(uint32_t oid) {
  using enum ValueType;
  using enum OwnType::Form;
  switch (oid) {
    case 16:
      return OwnType{kBool};
    case 17:  // bytea
      return OwnType{kHex};
    case 20:  // int8, int2, int4 and oid
    case 21:
    case 23:
    case 26:
      return OwnType{.type = kNumber, .integer = true};
    case 114:  // json and jsonb
    case 3802:
      return OwnType{kJson};
    case 600:
      return OwnType{.form = kPoint};
    case 700:
      return OwnType{.type = kNumber, .float_bits = 32};
    case 701:
      return OwnType{.type = kNumber, .float_bits = 64};
    case 1042:
      return OwnType{kChar};
    case 1082:
      return OwnType{kDate};
    case 1083:
      return OwnType{kTime};
    case 1114:
      return OwnType{kTimestamp};
    case 1184:
      return OwnType{.type = kTimestamp, .form = kInstant};
    case 1186:
      return OwnType{kInterval};
    case 1560:  // bit and varbit
    case 1562:
      return OwnType{.form = kBitString};
    case 1700:  // numeric
      return OwnType{kNumber};
    case 2950:
      return OwnType{kUuid};
    default:
      return std::nullopt;
  }
}

OwnType ArrayOf(OwnType element, char delimiter) {
  OwnType array = {ValueType::kJson, element.integer, element.float_bits, OwnType::Form::kList};
  if (delimiter != ',') array.pattern = delimiter;
  array.parts.push_back(std::move(element));
  return array;
}

OwnType WithModifier(OwnType type, int modifier) {
  const OwnType* item = &type;
  while (item->is_list()) item = item->parts.data();
  // After four for a header, the low eleven bits are the scale, which may be negative.
  const int scale = (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400;
  type.integer |= item->type == ValueType::kNumber && modifier >= 4 && scale <= 0;
  return type;
}

void SpellPrinted(const OwnType& type, std::string_view text, size_t cell, table::SpelledRows& rows,
                  std::array<std::string, 2>& room) {
  if (!type.is_nested()) return rows.RespellOrSet(cell, ReadAs(type), text);
  const table::PartSpeller speller = [&room](const OwnType& part, std::string_view printed) {
    const ValueType as = ReadAs(part);
    return as == ValueType::kText ? printed : record::Respelled(as, printed, room[0]);
  };
  rows.Set(cell,
           SpellPostgresText(type, text, speller, room[1], rows.room_in_row()).value_or(text));
}

}  // namespace curvesum::input
