// Affine addition of many points at once, on y^2 + xy = x^3 + a x^2 + b.
//
// The line through (x1, y1) and (x2, y2) has the slope l = (y1 + y2) / (x1 + x2), or, as a tangent,
// l = (x1^2 + y1) / x1. Either way the sum is
//
//   x3 = l^2 + l + x1 + x2 + a,    y3 = l (x1 + x3) + x3 + y1.
//
// With the division shared by Montgomery's trick that is 5M + 1S, against 8M + 5S for a projective
// sum. On gls254 the trick runs on norms, for 12M + 3S in GF(2^127). The negative of (x, y) is
// (x, x + y), so two points with one x are equal or opposite, and (0, sqrt(b)) is both.

#ifndef CURVESUM_CURVE_INTERNAL_AFFINE_H_
#define CURVESUM_CURVE_INTERNAL_AFFINE_H_

#include "curvesum/curve/internal/kernels.h"
#include "curvesum/field/internal/gf254.h"
#include "curvesum/invert/internal/montgomery.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <int kM, class P>
struct CurveFieldOf {
  using Type = Gf2m<kM, P>;
};
template <class P>
struct CurveFieldOf<127, P> {
  using Type = Gf254<P>;
};
// The field of the curves whose row of parameters has this m.
template <int kM, class P>
using CurveField = typename CurveFieldOf<kM, P>::Type;

// The curve over GF(2^254) has a = u, and knowing that saves the additions of three zero words.
template <class F>
CURVESUM_INLINE F CoefficientA(const CurveConstants& curve) {
  if constexpr (F::kDegree == 254) {
    return F::Of(F::Base::Zero(), F::Base::One());
  } else {
    return F::Broadcast(curve.a);
  }
}

template <class F>
struct Affine {
  static constexpr size_t kStride = 2 * F::kStride;

  F x, y;

  static CURVESUM_INLINE Affine Load(const uint64_t* from) {
    return {F::Load(from), F::Load(from + F::kStride)};
  }
  CURVESUM_INLINE void Store(uint64_t* to) const {
    x.Store(to);
    y.Store(to + F::kStride);
  }

  CURVESUM_INLINE Affine operator-() const { return {x, x + y}; }

  friend CURVESUM_INLINE typename F::Word IsIdentity(const Affine& p) {
    return IsZero(p.x) & IsZero(p.y);
  }
  friend CURVESUM_INLINE Affine Select(typename F::Word mask, const Affine& p, const Affine& q) {
    return {Select(mask, p.x, q.x), Select(mask, p.y, q.y)};
  }
};

// The norm of x as a divisor for DivideByEach: 1 in the lanes where x is zero.
template <class F>
CURVESUM_INLINE typename F::Base NormOrOne(const F& x) {
  const typename F::Base norm = Norm(x);
  return OneForZero(norm, IsZero(norm));
}

template <class F>
CURVESUM_INLINE Affine<F> SumFromSlope(const F& a, const Affine<F>& p, const F& x2,
                                       const F& slope) {
  const F x1_plus_x3 = Square(slope) + slope + x2 + a;
  const F x3 = x1_plus_x3 + p.x;
  return {x3, slope * x1_plus_x3 + x3 + p.y};
}

// For two points with different x, given the inverse of the norm of their difference in x.
template <class F>
CURVESUM_INLINE Affine<F> DistinctSum(const F& a, const Affine<F>& p, const Affine<F>& q,
                                      const typename F::Base& inverse_norm) {
  return SumFromSlope(a, p, q.x, (p.y + q.y) * TimesConjugate(p.x + q.x, inverse_norm));
}

// False only if every lane has two points with different x, neither of them the identity. It looks
// at one word, so it is also true by chance, for 3 pairs in 2^62.
template <class F>
CURVESUM_INLINE bool MayBeSpecial(const F& x1, const F& x2) {
  const auto sample = [](const F& x) CURVESUM_LAMBDA {
    // Modulo z^127 + z^63 + 1, all representations of an element agree in bits 1 to 62.
    if constexpr (F::kDegree == 254) return x.word[0] & (~uint64_t{0} >> 2 << 1);
    return Canonical(x).word[0];
  };
  const typename F::Word w1 = sample(x1);
  const typename F::Word w2 = sample(x2);
  return F::Pack::Any(As<uint64_t>((w1 == 0) | (w2 == 0) | (w1 == w2)));
}

// The two halves of an addition that is right for all points and does not branch.
template <class F>
CURVESUM_NOINLINE typename F::Base CompleteDivisor(const uint64_t* sum, const uint64_t* term) {
  const F x1 = F::Load(sum);
  const F run = x1 + F::Load(term);
  return NormOrOne(Select(IsZero(run), x1, run));
}

template <class F>
CURVESUM_NOINLINE void CompleteSum(const CurveConstants& curve, uint64_t* sum, const uint64_t* term,
                                   const typename F::Base& inverse_norm) {
  const auto p = Affine<F>::Load(sum);
  const auto q = Affine<F>::Load(term);
  const typename F::Word same_x = IsZero(p.x + q.x);
  const F rise = p.y + Select(same_x, Square(p.x), q.y);
  const F slope = rise * TimesConjugate(Select(same_x, p.x, p.x + q.x), inverse_norm);
  const Affine<F> r = SumFromSlope(F::Broadcast(curve.a), p, q.x, slope);
  const typename F::Word finite = ~(same_x & IsZero(p.x + p.y + q.y));
  const Affine<F> unless_identity = {Keep(finite, r.x), Keep(finite, r.y)};
  Select(IsIdentity(p), q, Select(IsIdentity(q), p, unless_identity)).Store(sum);
}

// CurveKernels::add.
template <class F>
void AddPoints(const CurveConstants& curve, uint64_t* sums, const uint64_t* terms, size_t packs,
               bool constant_time, uint64_t* scratch) {
  using Base = typename F::Base;
  constexpr size_t kStride = Affine<F>::kStride;
  const F a = CoefficientA<F>(curve);
  bool special[kMaxBatch / F::Pack::kLanes];
  DivideByEach(
      *curve.inversion, Base::One(), packs, scratch,
      [&](size_t i) CURVESUM_LAMBDA {
        const F x1 = F::Load(sums + i * kStride);
        const F x2 = F::Load(terms + i * kStride);
        special[i] = constant_time || MayBeSpecial(x1, x2);
        if (__builtin_expect(special[i], 0))
          return CompleteDivisor<F>(sums + i * kStride, terms + i * kStride);
        return Norm(x1 + x2);
      },
      [&](size_t i, const Base& inverse_norm) CURVESUM_LAMBDA {
        if (__builtin_expect(special[i], 0)) {
          CompleteSum<F>(curve, sums + i * kStride, terms + i * kStride, Base(inverse_norm));
          return;
        }
        DistinctSum(a, Affine<F>::Load(sums + i * kStride), Affine<F>::Load(terms + i * kStride),
                    inverse_norm)
            .Store(sums + i * kStride);
      });
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_AFFINE_H_
