// Adds mapped points two by two before they have a y, for a sum that needs no single one of them.
//
// The map gives t = sqrt(b) / x and s = y / x for nothing, and y costs a product. With
// q = (s1 + s2) / (t1 + t2), the line through two points is
//
//   y = l x + sqrt(b) q,    l = s1 + t1 q.
//
// On gls254, where sqrt(b) has three terms, their sum then takes 15M in GF(2^127) in place of 18M.

#ifndef CURVESUM_CURVE_INTERNAL_MAP_IN_PAIRS_H_
#define CURVESUM_CURVE_INTERNAL_MAP_IN_PAIRS_H_

#include "curvesum/curve/internal/map.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// CurveKernels::map_in_pairs, on gls254.
template <class F>
size_t MapInPairs(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
                  size_t packs, uint64_t* points, uint64_t* scratch) {
  using Base = typename F::Base;
  const size_t half = packs / 2;
  const auto x_at = [&](size_t i) CURVESUM_LAMBDA { return points + i * Affine<F>::kStride; };
  const auto y_at = [&](size_t i) CURVESUM_LAMBDA { return x_at(i) + F::kStride; };
  const Mapper<F> mapper = {curve, uniform, uniform_words, packs, packs, points};
  Mapper<F>::ChooseX(mapper, scratch);
  for (size_t i = 0; i < half; ++i) {
    if (!MayBeSpecial(F::Load(x_at(i)), F::Load(x_at(half + i)))) continue;
    Mapper<F>::SolveForY(mapper);
    return packs;
  }

  // The first of a pair keeps x1 + x2 and t1, and the second s1 + s2 and t1 + t2. The division
  // needs only half of the scratch, and the rest holds s1.
  uint64_t* const first_s = scratch + half * F::kStride;
  mapper.SolveForS([&](size_t i, const F& x, const F& t, const F& s) CURVESUM_LAMBDA {
    if (i < half) return s.Store(first_s + i * F::kStride);
    const size_t first = i - half;
    (F::Load(x_at(first)) + x).Store(x_at(first));
    Affine<F>{F::Load(first_s + first * F::kStride) + s, F::Load(y_at(first)) + t}.Store(x_at(i));
  });
  const F a = CoefficientA<F>(curve);
  DivideByEach(
      *curve.inversion, Base::One(), half, scratch,
      [&](size_t i) CURVESUM_LAMBDA { return Norm(F::Load(y_at(half + i))); },
      [&](size_t i, const Base& inverse_norm) CURVESUM_LAMBDA {
        const F q = F::Load(x_at(half + i)) * TimesConjugate(F::Load(y_at(half + i)), inverse_norm);
        const F slope = F::Load(first_s + i * F::kStride) + F::Load(y_at(i)) * q;
        const F x = Square(slope) + slope + F::Load(x_at(i)) + a;
        const F intercept = q + TimesZ<45>(q + TimesZ<32>(q));  // sqrt(b) = 1 + z^45 + z^77
        Affine<F>{x, slope * x + x + intercept}.Store(x_at(i));
      });
  return half;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_MAP_IN_PAIRS_H_
