#include "curvesum/curve/internal/lambda_curve.h"

#include <algorithm>

namespace curvesum::internal {

CURVESUM_DEFINE_TABLE_FINDER(FindMultiplyKernels, PerField<MultiplyKernels>, kMultiplyKernels)

const MultiplyKernels& MultiplyKernelsOf(const PreparedCurve& curve) {
  const PerField<MultiplyKernels>* kernels = FindMultiplyKernels(curve.base_field().backend());
  CURVESUM_CHECK(kernels != nullptr);
  return kernels->For(curve.spec().m, curve.width());
}

bool LambdaCurve::koblitz() const {
  return FitsField(curve_->constants().a, 1) && FitsField(curve_->constants().b, 1);
}

LambdaPoint LambdaCurve::Lift(const AffinePoint& point) const {
  LambdaPoint lifted;
  kernels_->lift(point.x, point.y, lifted);
  return lifted;
}

AffinePoint LambdaCurve::Lower(const LambdaPoint& point) const {
  AffinePoint lowered;
  kernels_->lower(*curve_->constants().inversion, point, lowered.x, lowered.y);
  return lowered;
}

std::vector<LambdaAffine> LambdaCurve::Normalize(std::span<const LambdaPoint> points) const {
  std::vector<LambdaAffine> out(points.size());
  for (size_t at = 0; at < points.size(); at += kMaxNormalized) {
    kernels_->normalize(*curve_->constants().inversion, &points[at],
                        std::min(points.size() - at, kMaxNormalized), &out[at]);
  }
  return out;
}

}  // namespace curvesum::internal
