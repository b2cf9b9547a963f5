// Scalar multiplication in variable time, by the method that is fastest on each curve: see
// docs/performance.md. Curves have Width::kSingle, points are of the subgroup, and results are
// canonical. A method's tables are built on its first use and kept.

#ifndef CURVESUM_CURVE_INTERNAL_VARTIME_MULTIPLY_H_
#define CURVESUM_CURVE_INTERNAL_VARTIME_MULTIPLY_H_

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// kP.
AffinePoint ProductVartime(const PreparedCurve& curve, const ScalarWords& k, const AffinePoint& p);

// kG.
AffinePoint GeneratorProductVartime(const PreparedCurve& curve, const ScalarWords& k);

// kP + lQ.
AffinePoint DoubleProductVartime(const PreparedCurve& curve, const ScalarWords& k,
                                 const AffinePoint& p, const ScalarWords& l, const AffinePoint& q);

// The form of the tables that the methods use for linear maps.
MapForm TableFormFor(const CurveSpec& spec);

// G, parsed once.
const AffinePoint& GeneratorOf(const CurveSpec& spec);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_VARTIME_MULTIPLY_H_
