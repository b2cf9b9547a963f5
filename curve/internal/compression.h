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

// What the bytes of a point hold besides x, from s = y/x. Both are zero for the identity.
template <class F>
CURVESUM_INLINE F CompressedY(const CurveConstants& curve, const F& x, const F& s) {
  if constexpr (kStoresW<F>) {
    return Keep(~IsZero(x), Square(x + s) + F::Broadcast(curve.a));
  } else {
    return s;
  }
}

// CurveKernels::compress.
template <class F>
void CompressPoints(const CurveConstants& curve, uint64_t* points, size_t packs,
                    uint64_t* scratch) {
  using Base = typename F::Base;
  constexpr size_t kStride = Affine<F>::kStride;
  DivideByEach(
      *curve.inversion, Base::One(), packs, scratch,
      [&](size_t i) CURVESUM_LAMBDA { return NormOrOne(F::Load(points + i * kStride)); },
      [&](size_t i, const Base& inverse_norm) CURVESUM_LAMBDA {
        const auto [x, y] = Affine<F>::Load(points + i * kStride);
        const F stored = CompressedY(curve, x, y * TimesConjugate(x, inverse_norm));
        Affine<F>{Canonical(x), Canonical(stored)}.Store(points + i * kStride);
      });
}

// Gives each lane of `mask` that is still valid the verdict `why`.
template <class P>
CURVESUM_INLINE void Refuse(uint64_t* verdicts, size_t pack, typename P::Word mask, Verdict why) {
  const typename P::Word before = P::Load(verdicts + pack * P::kLanes);
  P::Store(verdicts + pack * P::kLanes,
           before | (mask & MaskOfZero(before) & static_cast<uint64_t>(why)));
}

// For points of the curve. Those with x = 0 pass.
template <class F>
void CheckSubgroup(const CurveConstants& curve, const uint64_t* points, size_t packs,
                   uint64_t* verdicts) {
  using P = typename F::Pack;
  const F a = F::Broadcast(curve.a);
  const auto point = [&](size_t i) CURVESUM_LAMBDA {
    return Affine<F>::Load(points + i * Affine<F>::kStride);
  };
  for (size_t i = 0; i < packs; ++i)
    Refuse<P>(verdicts, i, Trace(point(i).x + a) & ~IsZero(point(i).x), Verdict::kOutsideSubgroup);
  if (curve.cofactor != 4) return;
  SolveQuadratics<F>(
      curve.half_trace, packs, [&](size_t i) CURVESUM_LAMBDA { return point(i).x + a; },
      [&](size_t i, const F& l) CURVESUM_LAMBDA {
        Refuse<P>(verdicts, i, Trace(point(i).y + l * point(i).x), Verdict::kOutsideSubgroup);
      });
}

// CurveKernels::check.
template <class F>
Verdict CheckPoint(const CurveConstants& curve, const uint64_t* point) {
  const auto p = Affine<F>::Load(point);
  const F residue =
      p.y * (p.y + p.x) + Square(p.x) * (p.x + F::Broadcast(curve.a)) + F::Broadcast(curve.b);
  if (!F::Pack::Any(IsZero(residue))) return Verdict::kOffCurve;
  if (F::Pack::Any(IsZero(p.x))) return Verdict::kOutsideSubgroup;  // the point of order 2
  uint64_t verdict = 0;
  CheckSubgroup<F>(curve, point, 1, &verdict);
  return static_cast<Verdict>(verdict);
}

// CurveKernels::decompress. On gls254, d = lambda^2 + lambda + u has trace 1 and so is not zero,
// and the choice of x puts the point in the subgroup.
template <class F>
void DecompressPoints(const CurveConstants& curve, uint64_t* points, size_t packs,
                      uint64_t* verdicts, uint64_t* scratch) {
  using P = typename F::Pack;
  constexpr size_t kStride = Affine<F>::kStride;
  const F a = CoefficientA<F>(curve);
  const auto point = [&](size_t i)
                         CURVESUM_LAMBDA { return Affine<F>::Load(points + i * kStride); };
  // Until the end, the coordinate that was not given holds the right-hand side of the equation.
  DivideByEach(
      *curve.inversion, F::Base::Broadcast(curve.sqrt_b), packs, scratch,
      [&](size_t i) CURVESUM_LAMBDA {
        if constexpr (kStoresW<F>)
          (point(i).y + SquareRoot(point(i).y + a)).Store(points + i * kStride);
        return NormOrOne(point(i).x);
      },
      [&](size_t i, const typename F::Base& scaled_inverse_norm) CURVESUM_LAMBDA {
        const auto [v, stored] = point(i);
        const F b_over_square = Square(TimesConjugate(v, scaled_inverse_norm));
        const F right = kStoresW<F> ? b_over_square : b_over_square + v + a;
        P::Store(verdicts + i * P::kLanes, Trace(right) & ~IsZero(kStoresW<F> ? stored : v) &
                                               static_cast<uint64_t>(Verdict::kOffCurve));
        if constexpr (kStoresW<F>) {
          right.Store(points + i * kStride);
        } else {
          // The bit of y moves to a spare bit of x.
          F marked = v;
          marked.word[F::kWords - 1] |= stored.word[0] << 63;
          Affine<F>{marked, right}.Store(points + i * kStride);
        }
      });
  SolveQuadratics<F>(
      curve.half_trace, packs,
      [&](size_t i) CURVESUM_LAMBDA { return kStoresW<F> ? point(i).x : point(i).y; },
      [&](size_t i, const F& root) CURVESUM_LAMBDA {
        F x = point(i).x;
        F s;
        if constexpr (kStoresW<F>) {
          const F w = point(i).y;
          const F lambda = SquareRoot(w + a);
          const F candidate = (w + lambda) * root;
          x = Keep(~IsZero(w), SquareRoot(candidate + Keep(~Trace(candidate), w + lambda)));
          s = lambda + x;
        } else {
          s = AddBit(root, Canonical(root).word[0] ^ x.word[F::kWords - 1] >> 63);
          x.word[F::kWords - 1] &= ~uint64_t{0} >> 1;
        }
        Affine<F>{Canonical(x), Canonical(x * s)}.Store(points + i * kStride);
      });
  if constexpr (!kStoresW<F>) CheckSubgroup<F>(curve, points, packs, verdicts);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_COMPRESSION_H_
