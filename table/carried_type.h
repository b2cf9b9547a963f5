// In a diff, a type that one side knows is applied to the other where that cannot hide damage.

#ifndef CURVESUM_TABLE_CARRIED_TYPE_H_
#define CURVESUM_TABLE_CARRIED_TYPE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "curvesum/record/value_type.h"

namespace curvesum::table {

// The type that a source itself declares for a column. Floats are numbers, and nested values JSON.
struct OwnType {
  ValueType type;
  // These two are for a number, and for an array of nothing but numbers.
  bool integer = false;
  uint8_t float_bits = 0;  // 32 or 64 for a binary float.

  friend bool operator==(const OwnType&, const OwnType&) = default;
};

// Whether `from` may be applied to the same column of the other side, whose own type is `to`, or
// which has only untyped text.
bool Carries(OwnType from, std::optional<OwnType> to);

// Whether one holds integers and the other floats. Their spellings alone must then not decide,
// since the float32 1700000128 is spelled 1700000100.
inline bool AreIntegerAndFloat(OwnType a, OwnType b) {
  return a.type == b.type && ((a.integer && b.float_bits != 0) || (b.integer && a.float_bits != 0));
}

// For such types: a spelling of `own` that equals one of `theirs` only if the values are exactly
// the same. A float gets all its digits. An integer gets those of the float that it is, or else
// `.0`, which no spelling has. The result may lie in `room`.
std::string_view SpellOpposite(std::string_view spelling, OwnType own, OwnType theirs,
                               std::string& room);

// Whether the way in which a number is written may be part of its meaning: 007 against any number,
// and +49151 or 12E5 against an integer.
bool LooksLikeACode(std::string_view text, bool integer);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_CARRIED_TYPE_H_
