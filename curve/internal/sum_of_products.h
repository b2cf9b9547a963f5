#ifndef CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_
#define CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// For each list of points, the sum of scalars[i] times its point i. A list has the words of x and
// then of y, for one point of the subgroup after another. The time depends on all of it.
std::vector<AffinePoint> SumsOfProducts(const PreparedCurve& curve,
                                        std::span<const ScalarWords> scalars,
                                        std::span<const uint64_t* const> lists);

// The same for one short array of Width::kSingle, which it uses up. It finds each product, side by
// side where the curve is gls254.
AffinePoint SumOfFewProducts(std::span<const ScalarWords> scalars, PointArray& points);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SUM_OF_PRODUCTS_H_
