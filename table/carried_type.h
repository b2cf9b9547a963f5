// In a diff, a type that one side knows is applied to the other where that cannot hide damage.

#ifndef CURVESUM_TABLE_CARRIED_TYPE_H_
#define CURVESUM_TABLE_CARRIED_TYPE_H_

#include <optional>
#include <string_view>

#include "curvesum/hash/value_type.h"

namespace curvesum::table {

// The type that a source itself declares for a column. Floats are numbers, and nested values JSON.
struct OwnType {
  ValueType type;
  bool integer = false;  // For a number.

  friend bool operator==(const OwnType&, const OwnType&) = default;
};

// Whether `from` may be applied to the same column of the other side, whose own type is `to`, or
// which has only untyped text.
bool Carries(OwnType from, std::optional<OwnType> to);

// Whether the way in which a number is written may be part of its meaning: 007 against any number,
// and +49151 or 12E5 against an integer.
bool LooksLikeACode(std::string_view text, bool integer);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_CARRIED_TYPE_H_
