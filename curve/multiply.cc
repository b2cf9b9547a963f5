#include "curvesum/curve/multiply.h"

#include "absl/strings/str_cat.h"
#include "curvesum/curve/internal/curve_access.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/vartime_multiply.h"
#include "curvesum/field/internal/lazy.h"
#include "curvesum/field/internal/wipe_stack.h"

namespace curvesum {

using internal::Comb;
using internal::CurveAccess;
using internal::PreparedCurve;
using internal::Scalar;
using internal::ScalarRing;

namespace {

absl::Status CheckScalar(std::string_view name, std::string_view scalar) {
  if (scalar.size() <= kMaxScalarBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(name, " has ", scalar.size(), " bytes, over the limit of ", kMaxScalarBytes));
}

// The point that product(prepared curve, reduced scalar) gives.
template <class Product>
absl::StatusOr<Point> Compute(Curve curve, std::string_view scalar, Product product) {
  absl::Status status = CheckScalar("the scalar", scalar);
  status.Update(internal::ActiveBackend().status());
  if (!status.ok()) return status;
  const PreparedCurve& prepared = CurveAccess::Prepare(curve);
  const Scalar k = ScalarRing::For(prepared.spec()).Reduce(scalar);
  return CurveAccess::PointOf(curve, product(prepared, k));
}

template <class Product>
absl::StatusOr<Point> ComputeAndWipe(Curve curve, std::string_view scalar, Product product) {
  return internal::WipingStack(internal::kMultiplyStackBytes,
                               [&] { return Compute(curve, scalar, product); });
}

const Comb& GeneratorComb(const PreparedCurve& curve) {
  static internal::Lazy<Comb> combs[internal::kCurveCount][internal::kBackendCount];
  const auto backend = static_cast<int>(curve.base_field().backend());
  return combs[&curve.spec() - internal::Curves().data()][backend].Get(
      [&] { return Comb(curve, GeneratorOf(curve.spec())); });
}

}  // namespace

absl::StatusOr<Point> Multiply(const Point& point, std::string_view scalar) {
  return ComputeAndWipe(point.curve(), scalar, [&](const PreparedCurve& curve, const Scalar& k) {
    return MultiplyByLadder(curve, CurveAccess::CoordinatesOf(point), k,
                            ScalarRing::For(curve.spec()).bits());
  });
}

absl::StatusOr<Point> MultiplyGenerator(Curve curve, std::string_view scalar) {
  return ComputeAndWipe(curve, scalar, [](const PreparedCurve& prepared, const Scalar& k) {
    return GeneratorComb(prepared).Multiply(k);
  });
}

absl::StatusOr<Point> MultiplyVartime(const Point& point, std::string_view scalar) {
  return Compute(point.curve(), scalar, [&](const PreparedCurve& curve, const Scalar& k) {
    return ProductVartime(curve, k, CurveAccess::CoordinatesOf(point));
  });
}

absl::StatusOr<Point> MultiplyGeneratorVartime(Curve curve, std::string_view scalar) {
  return Compute(curve, scalar, internal::GeneratorProductVartime);
}

absl::StatusOr<Point> MultiplyDoubleVartime(std::string_view k, const Point& p, std::string_view l,
                                            const Point& q) {
  absl::Status status = CurveAccess::CheckSameCurve(p, q);
  status.Update(CheckScalar("the first scalar", k));
  status.Update(CheckScalar("the second scalar", l));
  if (!status.ok()) return status;
  return Compute(p.curve(), k, [&](const PreparedCurve& curve, const Scalar& first) {
    return DoubleProductVartime(curve, first, CurveAccess::CoordinatesOf(p),
                                ScalarRing::For(curve.spec()).Reduce(l),
                                CurveAccess::CoordinatesOf(q));
  });
}

}  // namespace curvesum
