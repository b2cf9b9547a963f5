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
using internal::ScalarRing;
using internal::ScalarWords;

namespace {

absl::Status CheckScalar(std::string_view name, std::string_view scalar) {
  if (scalar.size() <= kMaxScalarBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(name, " has ", scalar.size(), " bytes, over the limit of ", kMaxScalarBytes));
}

// The point that product(prepared curve) gives.
template <class Product>
absl::StatusOr<Point> Compute(Curve curve, Product product) {
  if (absl::Status status = internal::ActiveBackend().status(); !status.ok()) return status;
  return CurveAccess::PointOf(curve, product(CurveAccess::Prepare(curve)));
}

// The same for product(prepared curve, reduced scalar).
template <class Product>
absl::StatusOr<Point> Compute(Curve curve, std::string_view scalar, Product product) {
  if (absl::Status status = CheckScalar("the scalar", scalar); !status.ok()) return status;
  return Compute(curve, [&](const PreparedCurve& prepared) {
    return product(prepared, ScalarRing::For(prepared.spec()).Reduce(scalar));
  });
}

template <class... Arguments>
absl::StatusOr<Point> ComputeAndWipe(Curve curve, const Arguments&... arguments) {
  return internal::WipingStack(MultiplyStackBytes(CurveAccess::SpecOf(curve)),
                               [&] { return Compute(curve, arguments...); });
}

const Comb& GeneratorComb(const PreparedCurve& curve) {
  static internal::Lazy<Comb> combs[internal::kCurveCount][internal::kBackendCount];
  const auto backend = static_cast<int>(curve.base_field().backend());
  return combs[&curve.spec() - internal::Curves().data()][backend].Get(
      [&] { return Comb(curve, GeneratorOf(curve.spec())); });
}

}  // namespace

absl::StatusOr<Point> Multiply(const Point& point, std::string_view scalar) {
  return ComputeAndWipe(point.curve(), scalar,
                        [&](const PreparedCurve& curve, const ScalarWords& k) {
                          return MultiplySecretly(curve, CurveAccess::CoordinatesOf(point), k);
                        });
}

absl::StatusOr<Point> MultiplyGenerator(Curve curve, std::string_view scalar) {
  return ComputeAndWipe(curve, scalar, [](const PreparedCurve& prepared, const ScalarWords& k) {
    return GeneratorComb(prepared).Multiply(k);
  });
}

absl::StatusOr<Point> Times(const Scalar& scalar, const Point& point) {
  absl::Status status =
      CurveAccess::CheckSameCurve(scalar.curve(), "scalar", point.curve(), "point");
  if (!status.ok()) return status;
  return ComputeAndWipe(point.curve(), [&](const PreparedCurve& curve) {
    return MultiplySecretly(curve, CurveAccess::CoordinatesOf(point), CurveAccess::WordsOf(scalar));
  });
}

absl::StatusOr<Point> TimesGenerator(const Scalar& scalar) {
  return ComputeAndWipe(scalar.curve(), [&](const PreparedCurve& curve) {
    return GeneratorComb(curve).Multiply(CurveAccess::WordsOf(scalar));
  });
}

absl::StatusOr<Point> MultiplyVartime(const Point& point, std::string_view scalar) {
  return Compute(point.curve(), scalar, [&](const PreparedCurve& curve, const ScalarWords& k) {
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
  return Compute(p.curve(), k, [&](const PreparedCurve& curve, const ScalarWords& first) {
    return DoubleProductVartime(curve, first, CurveAccess::CoordinatesOf(p),
                                ScalarRing::For(curve.spec()).Reduce(l),
                                CurveAccess::CoordinatesOf(q));
  });
}

}  // namespace curvesum
