#ifndef CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_
#define CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_

#include <bit>

#include "absl/status/status.h"
#include "curvesum/curve/curve.h"
#include "curvesum/curve/internal/curves.h"
#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/point.h"

namespace curvesum::internal {

// What the public Curve and Point stand for.
struct CurveAccess {
  static const CurveSpec& SpecOf(Curve curve) { return Curves()[curve.index_]; }
  static Curve CurveOf(const CurveSpec& spec) {
    return Curve(static_cast<uint8_t>(&spec - Curves().data()));
  }

  // For one point at a time, on the active back end.
  static const PreparedCurve& Prepare(Curve curve) {
    return PreparedCurve::For(SpecOf(curve), ActiveBackendOrDie(), Width::kSingle);
  }

  static AffinePoint CoordinatesOf(const Point& point) {
    return std::bit_cast<AffinePoint>(point.coordinates_);
  }

  // Requires canonical coordinates, of a point in the subgroup.
  static Point PointOf(Curve curve, const AffinePoint& coordinates) {
    Point point(curve);
    point.coordinates_ = std::bit_cast<decltype(point.coordinates_)>(coordinates);
    return point;
  }

  // Fails unless the two points are of one curve.
  static absl::Status CheckSameCurve(const Point& p, const Point& q);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_
