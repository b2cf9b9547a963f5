#ifndef CURVESUM_CURVE_INTERNAL_LAMBDA_CURVE_H_
#define CURVESUM_CURVE_INTERNAL_LAMBDA_CURVE_H_

#include <span>
#include <vector>

#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/prepared_curve.h"

namespace curvesum::internal {

const MultiplyKernels& MultiplyKernelsOf(const PreparedCurve& curve);

// The prime-order subgroup in lambda coordinates, for public points. A small value.
class LambdaCurve {
 public:
  // `curve` has Width::kSingle. Its constant-time inversion is used here too, because the tables of
  // a variable-time one would compete for the cache with those of the multiplication methods.
  explicit LambdaCurve(const PreparedCurve& curve)
      : curve_(&curve), kernels_(&MultiplyKernelsOf(curve)) {}

  const PreparedCurve& prepared() const { return *curve_; }
  // Whether a and b lie in GF(2), which makes Frobenius a map of the curve.
  bool koblitz() const;

  bool IsIdentity(const LambdaPoint& point) const { return kernels_->is_identity(point); }
  LambdaPoint Lift(const AffinePoint& point) const;
  // One inversion.
  AffinePoint Lower(const LambdaPoint& point) const;
  // One inversion for every kMaxNormalized points, none of which may be the identity.
  std::vector<LambdaAffine> Normalize(std::span<const LambdaPoint> points) const;

  // These are right for all points. `term` may be `sum`.
  void Add(LambdaPoint& sum, const LambdaPoint& term, bool negate = false) const {
    kernels_->add(curve_->constants(), sum, term, negate);
  }
  void Add(LambdaPoint& sum, const LambdaAffine& term, bool negate = false) const {
    kernels_->add_affine(curve_->constants(), sum, term, negate);
  }
  void Double(LambdaPoint& point, int times) const {
    kernels_->twice(curve_->constants(), point, times);
  }
  // Requires koblitz().
  void Frobenius(LambdaPoint& point, int times) const { kernels_->frobenius(point, times); }
  // Requires Tr(a) = 1.
  void Halve(const HalvingConstants& constants, LambdaAffine& point, int times) const {
    kernels_->halve(curve_->constants(), constants, point, times);
  }

 private:
  const PreparedCurve* curve_;
  const MultiplyKernels* kernels_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_LAMBDA_CURVE_H_
