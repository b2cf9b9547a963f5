#include "curvesum/table/counterparts.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/geometry.h"
#include "curvesum/table/json_parts.h"
#include "curvesum/table/money.h"

namespace curvesum::table {
namespace {

constexpr size_t kMostBits = 64;

std::string_view BitStringOf(std::string_view number, size_t bits, std::string& room) {
  uint64_t value = 0;
  if (!absl::SimpleAtoi(number, &value)) return number;
  room.clear();
  for (; room.size() < bits || value != 0; value >>= 1) room += (value & 1) != 0 ? '1' : '0';
  std::ranges::reverse(room);
  return room;
}

// A string of another length must not pass for decimal digits.
std::string_view NumberOfBitString(std::string_view text, size_t bits, std::string& room) {
  if (text.size() != bits || bits > kMostBits || text.find_first_not_of("01") != text.npos)
    return room = absl::StrCat("B'", text, "'");
  uint64_t value = 0;
  for (const char bit : text) value = value << 1 | (bit == '1' ? 1 : 0);
  return room = absl::StrCat(value);
}

std::string_view ArrayOfSet(std::string_view set, std::string& room) {
  if (set.empty()) return "[]";
  record::JsonWriter json(room);
  json.BeginArray();
  for (const std::string_view member : absl::StrSplit(set, ','))
    json.Value(ValueType::kText, member);
  json.End();
  return json.spelling();
}

// No member of a SET has a comma, and only one can be empty. So none starts with two commas, which
// mark an array that no SET can be.
std::string_view SetOfArray(std::string_view array, std::string& room, std::string& spare) {
  room.clear();
  std::string_view rest = array;
  bool fits = absl::ConsumePrefix(&rest, "[") && array != R"([""])";
  while (fits && rest.starts_with('"')) {
    const std::string_view member = TakeJsonString(rest, spare);
    fits = !absl::StrContains(member, ',');
    room.append(member).append(absl::ConsumePrefix(&rest, ",") ? "," : "");
  }
  if (!fits || rest != "]" || room.starts_with(",,")) room = absl::StrCat(",,", array);
  return room;
}

}  // namespace

std::string_view SpellAsCounterpart(std::string_view spelling, const OwnType& own,
                                    const OwnType& theirs, std::string& room, std::string& spare) {
  using enum OwnType::Form;
  if (own.form == kMoney) spelling = AmountOfMoney(own, spelling, spare).value_or(spelling);
  if (theirs.form == kMoney) return MoneyOfAmount(theirs, spelling, room).value_or(spelling);
  if (own.form == kMoney) return spelling;
  if (theirs.form == kBitString) return BitStringOf(spelling, own.size, room);
  if (own.form == kBitString) return NumberOfBitString(spelling, theirs.size, room);
  if (own.form == kSet) return ArrayOfSet(spelling, room);
  if (theirs.form == kSet) return SetOfArray(spelling, room, spare);
  if (own.form != kGeometry && own.form != kPoint)
    return SpellOpposite(spelling, own, theirs, room);
  const std::optional<Point> point =
      own.form == kPoint ? PointInText(spelling) : PointInGeometry(spelling);
  if (!point) return spelling;
  return theirs.form == kPoint ? TextOf(*point, room) : GeometryOf(*point, room);
}

}  // namespace curvesum::table
