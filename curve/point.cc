#include "curvesum/curve/point.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/point_bytes.h"
#include "curvesum/curve/internal/vartime_multiply.h"

namespace curvesum {

using internal::CurveAccess;

absl::Status CurveAccess::CheckSameCurve(Curve a, std::string_view a_kind, Curve b,
                                         std::string_view b_kind) {
  if (a == b) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot combine a ", a.name(), " ", a_kind, " with a ", b.name(), " ", b_kind));
}

Point Point::Generator(Curve curve) {
  return CurveAccess::PointOf(curve, GeneratorOf(CurveAccess::SpecOf(curve)));
}

absl::StatusOr<Point> Point::Decode(Curve curve, std::string_view bytes) {
  if (absl::Status status = internal::ActiveBackend().status(); !status.ok()) return status;
  const absl::StatusOr<internal::AffinePoint> point = DecodePoint(
      CurveAccess::Prepare(curve), bytes, internal::PointForms::kCompressedOrUncompressed);
  if (!point.ok()) return point.status();
  return CurveAccess::PointOf(curve, *point);
}

std::string Point::Encode() const {
  internal::AffinePoint point = CurveAccess::CoordinatesOf(*this);
  if (!compressed_y_) return EncodePoint(CurveAccess::Prepare(curve_), point);
  std::ranges::copy(*compressed_y_, point.y.word);
  return EncodeCompressed(CurveAccess::SpecOf(curve_), point);
}

absl::StatusOr<std::string> Point::EncodeUncompressed() const {
  const internal::CurveSpec& spec = CurveAccess::SpecOf(curve_);
  if (spec.quadratic())
    return absl::InvalidArgumentError(absl::StrCat(spec.name, " has no uncompressed form"));
  return internal::EncodeUncompressed(spec, CurveAccess::CoordinatesOf(*this));
}

absl::StatusOr<Point> Point::Add(const Point& other) const {
  absl::Status status = CurveAccess::CheckSameCurve(*this, other);
  status.Update(internal::ActiveBackend().status());
  if (!status.ok()) return status;
  return CurveAccess::PointOf(
      curve_, AddPoints(CurveAccess::Prepare(curve_), CurveAccess::CoordinatesOf(*this),
                        CurveAccess::CoordinatesOf(other)));
}

Point Point::operator-() const {
  return CurveAccess::PointOf(curve_, -CurveAccess::CoordinatesOf(*this));
}

bool Point::operator==(const Point& other) const {
  return curve_ == other.curve_ &&
         CurveAccess::CoordinatesOf(*this) == CurveAccess::CoordinatesOf(other);
}

}  // namespace curvesum
