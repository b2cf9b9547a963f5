#ifndef CURVESUM_TABLE_EXPORTED_FLOATS_H_
#define CURVESUM_TABLE_EXPORTED_FLOATS_H_

#include <string>
#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::table {

// Not every export has a float's shortest digits. If `number` is how `engine` writes a float of
// that type, this gives that float's spelling, in `room`, and otherwise `number`. Both are
// spellings.
std::string_view FloatBehind(std::string_view number, const OwnType& type, Engine engine,
                             std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_EXPORTED_FLOATS_H_
