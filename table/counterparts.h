#ifndef CURVESUM_TABLE_COUNTERPARTS_H_
#define CURVESUM_TABLE_COUNTERPARTS_H_

#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// For types that AreCounterparts, or for two points: a spelling of `own` that equals one of
// `theirs` only if the values are the same, and that no other value of `own` gets. It may lie in
// `room`, and `spare` is written over.
std::string_view SpellAsCounterpart(std::string_view spelling, const OwnType& own,
                                    const OwnType& theirs, std::string& room, std::string& spare);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_COUNTERPARTS_H_
