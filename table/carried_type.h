// In a diff, a type that one side knows is applied to the other where that cannot hide damage.

#ifndef CURVESUM_TABLE_CARRIED_TYPE_H_
#define CURVESUM_TABLE_CARRIED_TYPE_H_

#include <optional>
#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// Whether `from` may be applied to the same column of the other side, whose own type is `to`, or
// which has only untyped text.
bool Carries(const OwnType& from, const std::optional<OwnType>& to);

// Whether one holds integers and the other floats. Their spellings alone must then not decide,
// since the float32 1700000128 is spelled 1700000100.
inline bool AreIntegerAndFloat(const OwnType& a, const OwnType& b) {
  return a.type == b.type && ((a.integer && b.float_bits != 0) || (b.integer && a.float_bits != 0));
}

// For such types: a spelling of `own` that equals one of `theirs` only if the values are exactly
// the same. A float gets all its digits. An integer gets those of the float that it is, or else
// `.0`, which no spelling has. The result may lie in `room`.
std::string_view SpellOpposite(std::string_view spelling, const OwnType& own, const OwnType& theirs,
                               std::string& room);

// Whether the two types hold the same values under different spellings, as MySQL's SET and an array
// do. One side's spellings then give way to the other's: if it can be, the first's here.
bool GivesWayTo(const OwnType& first, const OwnType& second);
inline bool AreCounterparts(const OwnType& a, const OwnType& b) {
  return GivesWayTo(a, b) || GivesWayTo(b, a);
}

// Whether the way in which a number is written may be part of its meaning: 007 against any number,
// and +49151 or 12E5 against an integer.
bool LooksLikeACode(std::string_view text, bool integer);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_CARRIED_TYPE_H_
