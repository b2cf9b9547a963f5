#ifndef CURVESUM_CURVE_POINT_H_
#define CURVESUM_CURVE_POINT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/curve/curve.h"

namespace curvesum {

// A point in the prime-order subgroup of a curve. A value. All but Decode run in constant time,
// except that the identity of a SEC curve has a shorter encoding.
class Point {
 public:
  // The identity of a curve, by default of gls254.
  Point() = default;
  explicit Point(Curve curve) : curve_(curve) {}

  static Point Generator(Curve curve);

  // Reads what Encode or EncodeUncompressed writes. Fails with the reason on a wrong length, a set
  // spare bit, a point off the curve or one outside the subgroup.
  static absl::StatusOr<Point> Decode(Curve curve, std::string_view bytes);

  // 32 bytes on gls254, and the compressed form of SEC 1 on the other curves.
  std::string Encode() const;

  // The uncompressed form of SEC 1. Fails on gls254, which has none.
  absl::StatusOr<std::string> EncodeUncompressed() const;

  Curve curve() const { return curve_; }
  bool is_identity() const { return *this == Point(curve_); }

  // Fails if the curves differ.
  absl::StatusOr<Point> Add(const Point& other) const;
  Point operator-() const;

  // Points of different curves are never equal.
  bool operator==(const Point& other) const;

 private:
  friend struct internal::CurveAccess;

  std::array<uint64_t, 18> coordinates_ = {};
  // What the encoding holds besides x, if that came with the point. Finding it takes an inversion.
  std::optional<std::array<uint64_t, 4>> compressed_y_;
  Curve curve_;
};

}  // namespace curvesum

#endif  // CURVESUM_CURVE_POINT_H_
