#ifndef CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_
#define CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// For each list of points, the sum of scalars[i] times its point i. A list has the words of x and
// then of y, for one point of the subgroup after another. The time depends on all of it.
std::vector<AffinePoint> SumsOfProducts(const PreparedCurve& curve,
                                        std::span<const ScalarWords> scalars,
                                        std::span<const uint64_t* const> lists);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_
