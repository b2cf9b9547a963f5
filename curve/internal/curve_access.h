#ifndef CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_
#define CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_

#include <bit>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "curvesum/curve/curve.h"
#include "curvesum/curve/internal/curves.h"
#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/point.h"
#include "curvesum/curve/point_batch.h"
#include "curvesum/curve/scalar.h"

namespace curvesum::internal {

// Converts between the public Curve and Point and their internal forms.
struct CurveAccess {
  static const CurveSpec& SpecOf(Curve curve) { return Curves()[curve.index_]; }
  static Curve CurveOf(const CurveSpec& spec) {
    return Curve(static_cast<uint8_t>(&spec - Curves().data()));
  }

  // On the active back end.
  static const PreparedCurve& Prepare(Curve curve, Width width = Width::kSingle) {
    return PreparedCurve::For(SpecOf(curve), ActiveBackendOrDie(), width);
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

  static Point MappedPointOf(Curve curve, const MappedPoint& mapped) {
    Point point = PointOf(curve, AffinePoint{mapped.x, mapped.y});
    const uint64_t* words = mapped.compressed_y.word;
    point.compressed_y_ = {words[0], words[1], words[2], words[3]};
    return point;
  }

  static Words WordsOf(const Scalar& k) { return std::bit_cast<Words>(k.words_); }
  // Requires a value below the order.
  static Scalar ScalarOf(Curve curve, const Words& value) {
    Scalar k(curve);
    k.words_ = std::bit_cast<decltype(k.words_)>(value);
    return k;
  }

  static const PointStore& StoreOf(const PointBatch& batch) { return batch.store(); }
  static PointBatch BatchOf(std::shared_ptr<const PointStore> store) {
    return PointBatch(std::move(store));
  }

  // PointBatch::Decode, for a part of a longer list.
  static absl::StatusOr<PointBatch> DecodeBatch(Curve curve, std::string_view packed,
                                                size_t first_index);

  // These fail unless the two things are of one curve.
  static absl::Status CheckSameCurve(Curve a, std::string_view a_kind, Curve b,
                                     std::string_view b_kind);
  static absl::Status CheckSameCurve(const Point& p, const Point& q) {
    return CheckSameCurve(p.curve(), "point", q.curve(), "one");
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_CURVE_ACCESS_H_
