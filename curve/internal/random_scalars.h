#ifndef CURVESUM_CURVE_INTERNAL_RANDOM_SCALARS_H_
#define CURVESUM_CURVE_INTERNAL_RANDOM_SCALARS_H_

#include <span>

#include "absl/status/status.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// Fills `out` with scalars other than zero, within 2^-128 of uniformly. The stack is the caller's
// to wipe.
absl::Status DrawScalars(const ScalarRing& ring, std::span<ScalarWords> out);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_RANDOM_SCALARS_H_
