#ifndef CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_
#define CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_

#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/hash/internal/expander.h"
#include "curvesum/hash/suite.h"

namespace curvesum::internal {

// Gives the curve and the hash function of a public Suite.
struct SuiteAccess {
  static const CurveSpec& CurveOf(Suite suite) { return CurveAccess::SpecOf(suite.curve()); }
  static HashFunction HashOf(Suite suite) { return static_cast<HashFunction>(suite.hash_); }

  // A CurveHasher whose tag may be one that the specification reserves.
  template <class Hasher>
  static auto HasherWithReservedTag(Suite suite, std::string_view tag) {
    return Hasher::WithAnyTag(suite, tag);
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_SUITE_ACCESS_H_
