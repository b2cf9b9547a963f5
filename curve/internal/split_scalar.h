#ifndef CURVESUM_CURVE_INTERNAL_SPLIT_SCALAR_H_
#define CURVESUM_CURVE_INTERNAL_SPLIT_SCALAR_H_

#include <array>
#include <cstdint>

#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// A scalar of gls254 as a + b i, with a and b odd and below 2^128 in size: two words of
// (a + 2^128 - 1) / 2, and then the same for b. So the two bits e stand for the digit 2e - 3.
using SplitScalar = std::array<uint64_t, kSplitScalarWords>;

// For the kernel of that width. Both divide by 1 + i, and the one for lanes also by 4^63, so this
// splits that multiple of k. No branch or address depends on it.
SplitScalar Split(const ScalarWords& k, Width width);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SPLIT_SCALAR_H_
