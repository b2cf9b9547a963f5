#ifndef CURVESUM_CURVE_POINT_BATCH_H_
#define CURVESUM_CURVE_POINT_BATCH_H_

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"
#include "curvesum/curve/point.h"

namespace curvesum {

namespace internal {
class PointStore;
}  // namespace internal

// Points of one curve, in order, with their encodings already made. Copies share them, and the last
// to go wipes them.
class PointBatch {
 public:
  // Fails, naming the index, on a point of another curve.
  static absl::StatusOr<PointBatch> Of(Curve curve, std::span<const Point> points);
  // Reads what packed() gives. Fails as Point::Decode does, and names the first bad point's index.
  static absl::StatusOr<PointBatch> Decode(Curve curve, std::string_view packed);

  Curve curve() const;
  size_t size() const;
  // These require i < size().
  Point operator[](size_t i) const;
  // The same as (*this)[i].Encode(), at no cost. It lasts as long as the batch.
  std::string_view bytes(size_t i) const;
  // All the encodings, end to end and of one size: the identity of a SEC curve is padded with
  // zeros.
  std::string_view packed() const;

 private:
  friend struct internal::CurveAccess;
  explicit PointBatch(std::shared_ptr<const internal::PointStore> points);

  const internal::PointStore& store() const;

  std::shared_ptr<const internal::PointStore> points_;
};

}  // namespace curvesum

#endif  // CURVESUM_CURVE_POINT_BATCH_H_
