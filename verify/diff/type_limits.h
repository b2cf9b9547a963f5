#ifndef CURVESUM_VERIFY_DIFF_TYPE_LIMITS_H_
#define CURVESUM_VERIFY_DIFF_TYPE_LIMITS_H_

#include <string_view>

#include "curvesum/table/own_type.h"

namespace curvesum::verify {

// Whether the second type lacks values that the first has: digits, characters, range or
// precision. Each is native to its engine. Only types of one family compare, such as two numbers.
bool IsNarrowing(table::Engine from_engine, std::string_view from, table::Engine to_engine,
                 std::string_view to);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_TYPE_LIMITS_H_
