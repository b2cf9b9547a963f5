#ifndef CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_
#define CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_

#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/hash/internal/expander.h"
#include "curvesum/hash/suite.h"

namespace curvesum::internal {

// What a Suite stands for.
struct SuiteAccess {
  static const CurveSpec& CurveOf(Suite suite) { return CurveAccess::SpecOf(suite.curve()); }
  static HashFunction HashOf(Suite suite) { return static_cast<HashFunction>(suite.hash_); }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_
