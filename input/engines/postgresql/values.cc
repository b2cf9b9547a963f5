#include "curvesum/input/engines/postgresql/values.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/record/json_writer.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::input {
namespace {

using record::TextCursor;
using Kind = PostgresType::Kind;

constexpr int kMostDimensions = 6;

struct Item {
  std::string text = {};
  bool quoted = false;
};

// An element or a field, which ends before one of `ends` unless it is quoted.
std::optional<Item> TakeItem(TextCursor& cursor, std::string_view ends) {
  Item item = {.quoted = cursor.Take('"')};
  std::string_view rest = cursor.rest();
  while (true) {
    const size_t stop = rest.find_first_of(item.quoted ? "\"\\" : ends);
    if (stop == std::string_view::npos) return std::nullopt;
    item.text += rest.substr(0, stop);
    rest.remove_prefix(stop);
    if (!item.quoted || rest.size() < 2 || (rest[0] == '"' && rest[1] != '"')) break;
    item.text += rest[1];
    rest.remove_prefix(2);
  }
  cursor = TextCursor(rest);
  if (item.quoted && !cursor.Take('"')) return std::nullopt;
  return item;
}

class NestedSpeller {
 public:
  NestedSpeller(std::string& room, size_t most_bytes) : json_(room), most_bytes_(most_bytes) {}

  std::string_view spelling() const { return json_.spelling(); }

  bool Write(const PostgresType& type, std::string_view text) {
    if (type.kind == Kind::kScalar) {
      const std::optional<std::string_view> spelling = record::Respelled(
          type.value_type, text, room_, most_bytes_ - std::min(most_bytes_, json_.size()));
      if (type.value_type == ValueType::kJson && (!spelling || spelling == "null")) return false;
      json_.Value(spelling ? type.value_type : ValueType::kText, spelling.value_or(text));
      return true;
    }
    TextCursor cursor(text);
    return (type.kind == Kind::kArray ? WriteArray(type, cursor, 1)
                                      : WriteComposite(type, cursor)) &&
           cursor.rest().empty();
  }

 private:
  bool WriteItem(const PostgresType& type, const std::optional<Item>& item, std::string_view null) {
    if (!item) return false;
    if (item->quoted || item->text != null) return Write(type, item->text);
    json_.Null();
    return true;
  }

  bool WriteArray(const PostgresType& type, TextCursor& text, int dimension) {
    if (dimension > kMostDimensions || !text.Take('{')) return false;
    json_.BeginArray();
    const std::string ends = {type.delimiter, '}'};
    for (bool first = true; !text.Take('}'); first = false) {
      if (!first && !text.Take(type.delimiter)) return false;
      const bool written = text.rest().starts_with('{')
                               ? WriteArray(type, text, dimension + 1)
                               : WriteItem(type.children[0], TakeItem(text, ends), "NULL");
      if (!written) return false;
    }
    json_.End();
    return true;
  }

  bool WriteComposite(const PostgresType& type, TextCursor& text) {
    if (!text.Take('(')) return false;
    json_.BeginObject();
    for (const PostgresType& field : type.children) {
      if (&field != type.children.data() && !text.Take(',')) return false;
      json_.Name(field.name);
      if (!WriteItem(field, TakeItem(text, ",)"), "")) return false;
    }
    json_.End();
    return text.Take(')');
  }

  record::JsonWriter json_;
  size_t most_bytes_;
  std::string room_;
};

}  // namespace

std::optional<PostgresType> PostgresType::OfOid(uint32_t oid) {
  using enum ValueType;
  switch (oid) {
    case 16:
      return PostgresType{kBool};
    case 17:  // bytea
      return PostgresType{kHex};
    case 20:  // int8, int2, int4 and oid
    case 21:
    case 23:
    case 26:
      return PostgresType{kNumber, true};
    case 114:  // json and jsonb
    case 3802:
      return PostgresType{kJson};
    case 600:
      return PostgresType{.form = table::OwnType::Form::kPoint};
    case 700:
      return PostgresType{kFloat32};
    case 701:
      return PostgresType{kFloat64};
    case 1042:
      return PostgresType{kChar};
    case 1082:
      return PostgresType{kDate};
    case 1083:
      return PostgresType{kTime};
    case 1114:
      return PostgresType{kTimestamp};
    case 1184:
      return PostgresType{.value_type = kTimestamp, .form = table::OwnType::Form::kInstant};
    case 1186:
      return PostgresType{kInterval};
    case 1560:  // bit and varbit
    case 1562:
      return PostgresType{.form = table::OwnType::Form::kBitString};
    case 1700:  // numeric
      return PostgresType{kNumber};
    case 2950:
      return PostgresType{kUuid};
    default:
      return std::nullopt;
  }
}

table::OwnType PostgresType::own_type(int modifier) const {
  const PostgresType* item = this;
  while (item->kind == Kind::kArray) item = item->children.data();
  // After four for a header, the low eleven bits are the scale, which may be negative.
  const int scale = (((modifier - 4) & 0x7ff) ^ 0x400) - 0x400;
  const bool whole = item->value_type == ValueType::kNumber && modifier >= 4 && scale <= 0;
  table::OwnType own = {value_type, item->integer || whole};
  if (item->value_type == ValueType::kFloat32) own.float_bits = 32;
  if (item->value_type == ValueType::kFloat64) own.float_bits = 64;
  if (own.float_bits != 0 && item == this) own.type = ValueType::kNumber;
  own.form = form;
  if (kind == Kind::kArray) own.form = table::OwnType::Form::kList;
  if (kind == Kind::kComposite) own.form = table::OwnType::Form::kStruct;
  own.name = name;
  own.size = scale_of_money;
  own.pattern = delimiter == ',' ? largest_money : std::string(1, delimiter);
  for (const PostgresType& child : children) own.parts.push_back(child.own_type());
  return own;
}

std::optional<std::string_view> SpellNested(const PostgresType& type, std::string_view text,
                                            std::string& room, size_t most_bytes) {
  NestedSpeller speller(room, most_bytes);
  if (!speller.Write(type, text)) return std::nullopt;
  return speller.spelling();
}

}  // namespace curvesum::input
