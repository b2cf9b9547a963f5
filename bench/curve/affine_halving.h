// Halve-and-add on the sum, algorithm 4.15 of Fong, Hankerson, Lopez and Menezes, "Field inversion
// and point halving revisited". Several products can share their halvings, but the sum must be
// affine, which costs an inversion at every place that has a digit. Here that step is a mixed
// addition and a conversion, 13M + 2S + I, where the paper has 3M + I.

#ifndef CURVESUM_BENCH_CURVE_AFFINE_HALVING_H_
#define CURVESUM_BENCH_CURVE_AFFINE_HALVING_H_

#include <initializer_list>

#include "curvesum/curve/internal/halving_method.h"
#include "curvesum/curve/internal/window_method.h"

namespace curvesum::bench {

struct AffineHalvingTerm {
  int width;
  const internal::WindowMethod::Multiples& multiples;  // in radix 2, of that width and not folded
  const internal::ScalarWords& scalar;
};

internal::LambdaPoint SumByAffineHalving(const internal::LambdaCurve& curve,
                                         const internal::HalvingMethod& halving,
                                         std::initializer_list<AffineHalvingTerm> terms);

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_CURVE_AFFINE_HALVING_H_
