// The arithmetic of points as bytes, section 2 of docs/spec.md.
//
// Dividing the curve's equation by x^2 gives s^2 + s = x + a + b/x^2 for s = y/x, so x and one bit
// of s fix a point. gls254 instead stores w = (x + s)^2 + u, which needs no extra bit.
//
// The subgroup of odd order is the doubles, or for cofactor 4 the doubles of doubles. A point is a
// double if and only if Tr(x) = Tr(a). Its half then has x^2 = y + x (l + 1) for a root l of
// l^2 + l = x + a, and as Tr(x) = Tr(a) = 0 there, the half is a double if Tr(y + l x) = 0.

#ifndef CURVESUM_CURVE_INTERNAL_COMPRESSION_H_
#define CURVESUM_CURVE_INTERNAL_COMPRESSION_H_

#include "curvesum/curve/internal/affine.h"
#include "curvesum/field/internal/roots.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
inline constexpr bool kStoresW = F::kDegree == 254;

// CurveKernels::compress.
template <class F>
void CompressPoints(const CurveConstants& curve, uint64_t* points, size_t packs) {
  using Base = typename F::Base;
  constexpr size_t kStride = Affine<F>::kStride;
  DivideByEach(
      *curve.inversion, Base::One(), packs,
      [&](size_t i) CURVESUM_LAMBDA { return NormOrOne(F::Load(points + i * kStride)); },
      [&](size_t i, const Base& inverse_norm) CURVESUM_LAMBDA {
        const auto [x, y] = Affine<F>::Load(points + i * kStride);
        F stored = y * TimesConjugate(x, inverse_norm);
        if constexpr (kStoresW<F>)
          stored = Keep(~IsZero(x), Square(x + stored) + F::Broadcast(curve.a));
        Affine<F>{Canonical(x), Canonical(stored)}.Store(points + i * kStride);
      });
}

// For a point of the curve other than the identity.
template <class F>
Verdict CheckSubgroup(const CurveConstants& curve, const Affine<F>& p) {
  const F x_plus_a = p.x + F::Broadcast(curve.a);
  const bool outside =
      F::Pack::Any(Trace(x_plus_a)) ||
      (curve.cofactor == 4 &&
       F::Pack::Any(Trace(p.y + SolveQuadratic(curve.half_trace, x_plus_a) * p.x)));
  return outside ? Verdict::kOutsideSubgroup : Verdict::kValid;
}

// CurveKernels::check.
template <class F>
Verdict CheckPoint(const CurveConstants& curve, const uint64_t* point) {
  const auto p = Affine<F>::Load(point);
  const F residue =
      p.y * (p.y + p.x) + Square(p.x) * (p.x + F::Broadcast(curve.a)) + F::Broadcast(curve.b);
  return F::Pack::Any(IsZero(residue)) ? CheckSubgroup(curve, p) : Verdict::kOffCurve;
}

// CurveKernels::decompress.
template <class F>
Verdict DecompressPoint(const CurveConstants& curve, [[maybe_unused]] const void* square_root,
                        uint64_t* point) {
  const auto b_over_square = [&](const F& v) CURVESUM_LAMBDA {
    return F::Broadcast(curve.b) * Square(TimesConjugate(v, RunProgram(*curve.inversion, Norm(v))));
  };
  const F a = F::Broadcast(curve.a);
  auto [x, stored] = Affine<F>::Load(point);
  F s;
  if constexpr (kStoresW<F>) {
    const F lambda = SquareRoot(square_root, stored + a);
    const F d = stored + lambda;  // lambda^2 + lambda + u, which has trace 1 and so is not zero
    const F e = b_over_square(d);
    if (F::Pack::Any(Trace(e))) return Verdict::kOffCurve;
    const F candidate = d * SolveQuadratic(curve.half_trace, e);
    x = SquareRoot(square_root, candidate + Keep(~Trace(candidate), d));
    s = lambda + x;
  } else {
    if (F::Pack::Any(IsZero(x))) return Verdict::kOutsideSubgroup;  // the point of order 2
    const F g = x + a + b_over_square(x);
    if (F::Pack::Any(Trace(g))) return Verdict::kOffCurve;
    s = SolveQuadratic(curve.half_trace, g);
    s = AddBit(s, s.word[0] ^ stored.word[0]);
  }
  const Affine<F> p = {Canonical(x), Canonical(x * s)};
  p.Store(point);
  return CheckSubgroup(curve, p);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_COMPRESSION_H_
