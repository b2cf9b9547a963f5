#include "curvesum/table/carried_type.h"

#include <optional>
#include <string_view>

#include "curvesum/table/text_cursor.h"

namespace curvesum::table {

bool Carries(OwnType from, std::optional<OwnType> to) {
  if (!to) return from.type != ValueType::kText;
  const bool text = to->type == ValueType::kText || to->type == ValueType::kChar;
  switch (from.type) {
    case ValueType::kBool:
      return to->integer;
    case ValueType::kDate:
    case ValueType::kTime:
    case ValueType::kInterval:
    case ValueType::kJson:
      return text;
    case ValueType::kTimestamp:
      return text || to->type == ValueType::kDate;
    case ValueType::kUuid:
      return text || to->type == ValueType::kHex;
    default:
      return false;
  }
}

bool LooksLikeACode(std::string_view text, bool integer) {
  if (integer && text.find_first_of("+eE") != std::string_view::npos) return true;
  TextCursor cursor(WithoutSpacesAround(text));
  cursor.TakeSign();
  const std::string_view whole = cursor.TakeDigits();
  return whole.size() > 1 && whole.front() == '0';
}

}  // namespace curvesum::table
