#include "curvesum/table/carried_type.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "curvesum/record/spell_digits.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {

namespace {

template <typename Float>
void AppendOpposite(std::string_view number, bool is_float, std::string& out) {
  Float value = 0;
  const char* const end = number.data() + number.size();
  if (number.size() <= std::numeric_limits<Float>::digits10 ||
      number.find_first_not_of("-0123456789") != std::string_view::npos) {
    out += number;
    return;
  }
  const bool in_range = std::from_chars(number.data(), end, value).ec == std::errc();
  std::array<char, record::kSpellingRoom> exact_room;
  std::array<char, record::kSpellingRoom> shortest_room;
  const std::string_view exact(
      exact_room.data(),
      std::to_chars(exact_room.begin(), exact_room.end(), value, std::chars_format::fixed, 0).ptr);
  const std::string_view shortest(shortest_room.data(),
                                  record::SpellFloat(value, shortest_room.data()));
  if (in_range && number == (is_float ? shortest : exact)) {
    out += is_float ? exact : shortest;
  } else {
    out.append(number).append(is_float ? "" : ".0");
  }
}

}  // namespace

std::string_view SpellOpposite(std::string_view spelling, const OwnType& own, const OwnType& theirs,
                               std::string& room) {
  if (spelling.size() <= std::numeric_limits<float>::digits10) return spelling;
  const auto append =
      (own.float_bits | theirs.float_bits) == 32 ? AppendOpposite<float> : AppendOpposite<double>;
  room.clear();
  while (!spelling.empty()) {
    const size_t size =
        std::max<size_t>(std::min(spelling.find_first_of("[,]"), spelling.size()), 1);
    append(spelling.substr(0, size), own.float_bits != 0, room);
    spelling.remove_prefix(size);
  }
  return room;
}

bool GivesWayTo(const OwnType& first, const OwnType& second) {
  using enum OwnType::Form;
  const auto is_text = [](const OwnType& type) {
    return type.form == kPlain && (type.type == ValueType::kText || type.type == ValueType::kChar);
  };
  switch (first.form) {
    case kBits:
      return second.form == kBitString;
    case kSet:
      return second.is_list() && is_text(second.parts[0]);
    case kGeometry:
      return second.form == kPoint;
    case kMoney:
      return second.form == kMoney ? first.size < second.size : second.type == ValueType::kNumber;
    default:
      return AreIntegerAndFloat(first, second) && !first.integer;
  }
}

bool Carries(const OwnType& from, const std::optional<OwnType>& to) {
  if (!to) return from.type != ValueType::kText || from.form == OwnType::Form::kMoney;
  if (AreIntegerAndFloat(from, *to)) return true;
  const bool text = to->type == ValueType::kText || to->type == ValueType::kChar;
  switch (from.type) {
    case ValueType::kBool:
      return to->type == ValueType::kNumber && to->integer;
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
  record::TextCursor cursor(record::WithoutSpacesAround(text));
  cursor.TakeSign();
  const std::string_view whole = cursor.TakeDigits();
  return whole.size() > 1 && whole.front() == '0';
}

}  // namespace curvesum::table
