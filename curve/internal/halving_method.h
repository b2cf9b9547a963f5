// Halve-and-add in variable time, on curves with Tr(a) = 1: algorithm 4.14 of Fong, Hankerson,
// Lopez and Menezes, "Field inversion and point halving revisited".
//
// If 2^t k modulo n has the digits d_i, then kP is the sum of d_i P / 2^(t-i). Only an affine point
// can be halved, so it is P that is halved again and again. Each half goes to the projective sum of
// its digit, and those few sums are weighted at the end.

#ifndef CURVESUM_CURVE_INTERNAL_HALVING_METHOD_H_
#define CURVESUM_CURVE_INTERNAL_HALVING_METHOD_H_

#include <initializer_list>
#include <vector>

#include "curvesum/curve/internal/lambda_curve.h"
#include "curvesum/curve/internal/naf.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

class HalvingMethod {
 public:
  struct Term {
    const AffinePoint& point;  // of the subgroup
    const ScalarWords& scalar;
  };

  // Builds a table of the half-trace in that form, except on gls254.
  HalvingMethod(const LambdaCurve& curve, MapForm form);

  // The sum of the products, by NAFs of that width.
  LambdaPoint Sum(int width, std::initializer_list<Term> terms) const;

  // The digits of k in radix 1/2: their places count halvings, and rise.
  std::vector<Digit> Recode(const ScalarWords& k, int width) const;
  void Halve(LambdaAffine& point, int times) const { curve_.Halve(constants_, point, times); }

 private:
  LambdaCurve curve_;
  const ScalarRing* scalars_;
  ScalarWords scale_;  // 2^t, for the length t of n
  MapMemory half_trace_;
  HalvingConstants constants_ = {};
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_HALVING_METHOD_H_
