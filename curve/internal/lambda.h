// The group law of the prime-order subgroup in the lambda coordinates of Oliveira, Lopez, Aranha
// and Rodriguez-Henriquez: (X, L, Z) stands for x = X/Z and x + y/x = L/Z. No point of odd order
// has x = 0. The negative of a point has 1 added to its lambda.
//
// A mixed addition takes 8M + 2S, where the Lopez-Dahab coordinates of the papers on Koblitz curves
// and on halving take 8M + 5S, and halving yields this form with no conversion.

#ifndef CURVESUM_CURVE_INTERNAL_LAMBDA_H_
#define CURVESUM_CURVE_INTERNAL_LAMBDA_H_

#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/products.h"
#include "curvesum/invert/internal/montgomery.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
struct Projective {
  F x, l, z;

  static CURVESUM_INLINE Projective Load(const LambdaPoint& p) {
    return {F::Load(p.x.word), F::Load(p.lambda.word), F::Load(p.z.word)};
  }
  CURVESUM_INLINE void Store(LambdaPoint& p) const {
    x.Store(p.x.word);
    l.Store(p.lambda.word);
    z.Store(p.z.word);
  }
};

template <class F>
CURVESUM_INLINE F TimesA(const CurveConstants& curve, const F& v) {
  if constexpr (kIsExtension<F>) {
    return TimesU(v);  // a = u
  } else {
    if (!IsBit<F>(curve.a)) return v * F::Broadcast(curve.a);
    return Keep(F::Pack::Broadcast(0 - curve.a.word[0]), v);
  }
}

// With T = L^2 + L Z + a Z^2, the double is (T^2, (X Z)^2 + T L Z + T^2 + T Z^2, T Z^2): 4M + 4S,
// and 1M more for a general a, or 3M less if `affine` says that Z = 1. Otherwise Z stays zero if it
// is. Constant-time.
template <class F>
CURVESUM_NOINLINE Projective<F> Twice(const CurveConstants& curve, const Projective<F>& p,
                                      bool affine = false) {
  const F lz = affine ? p.l : Product(p.l, p.z);
  const F zz = Square(p.z);
  const F ll = Square(p.l);
  const F xz = affine ? p.x : Product(p.x, p.z);
  const F t = ll + lz + TimesA(curve, zz);
  const F z = affine ? t : Product(t, zz);
  const F x = Square(t);
  return {x, ProductPlusSquare(t, lz, xz) + x + z, z};
}

// Which terms of a sum have Z = 1.
enum class AffineTerms : uint8_t { kNeither, kSecond, kBoth };

// With U = X1 Z2, V = X2 Z1, A = L1 Z2 + L2 Z1 and B = (U + V)^2, the sum is
//
//   (A U A V, (A V + B)^2 + A B Z2 (L1 + Z1), A B Z2 Z1).
//
// That is 11M + 2S, or 8M + 2S if Z2 = 1, or 5M + 2S if also Z1 = 1. It is right unless a point is
// the identity or the two are equal, which are just the cases that give X = 0. Constant-time.
template <class F>
CURVESUM_NOINLINE Projective<F> IncompleteSum(const Projective<F>& p, const Projective<F>& q,
                                              AffineTerms terms) {
  const bool affine = terms != AffineTerms::kNeither;
  const auto times_z1 = [&](const F& factor) CURVESUM_LAMBDA {
    return terms == AffineTerms::kBoth ? factor : Product(factor, p.z);
  };
  const F v = times_z1(q.x);
  const F a = affine ? p.l + times_z1(q.l) : SumOfProducts(p.l, q.z, q.l, p.z);
  const F u = affine ? p.x : Product(p.x, q.z);
  const F b = Square(u + v);
  const F av = Product(a, v);
  const F ab = affine ? Product(a, b) : Product(Product(a, q.z), b);
  const F au = Product(a, u);
  return {.x = Product(au, av), .l = ProductPlusSquare(ab, p.l + p.z, av + b), .z = times_z1(ab)};
}

template <class F>
CURVESUM_NOINLINE void AddVartime(const CurveConstants& curve, LambdaPoint& sum,
                                  const Projective<F>& q, AffineTerms terms) {
  const auto is_zero = [](const F& v) CURVESUM_LAMBDA { return F::Pack::Any(IsZero(v)); };
  const auto p = Projective<F>::Load(sum);
  const Projective<F> r = IncompleteSum(p, q, terms);
  if (__builtin_expect(!is_zero(r.x), 1)) return r.Store(sum);
  if (is_zero(p.z)) return q.Store(sum);
  if (!is_zero(q.z)) Twice(curve, p).Store(sum);
}

// Writes x = X/Z and y = x (L + X)/Z, which are zero for Z = 0. Constant-time if the inversion is.
template <class F>
CURVESUM_NOINLINE void StoreAffine(const Program& inversion, const Projective<F>& p, Words& x_out,
                                   Words& y_out) {
  const F inverse = TimesConjugate(p.z, RunProgram(inversion, Norm(p.z)));
  const F x = Product(p.x, inverse);
  Canonical(x).Store(x_out.word);
  Canonical(Product(x, Product(p.l + p.x, inverse))).Store(y_out.word);
}

// MultiplyKernels::normalize.
template <class F>
void Normalize(const Program& inversion, const LambdaPoint* points, size_t count,
               LambdaAffine* out) {
  alignas(64) uint64_t scratch[DivisionScratchWords(kMaxNormalized, F::Base::kDegree, 1)];
  DivideByEach(
      inversion, F::Base::One(), count, scratch,
      [&](size_t i) CURVESUM_LAMBDA { return Norm(F::Load(points[i].z.word)); },
      [&](size_t i, const typename F::Base& inverse_norm) CURVESUM_LAMBDA {
        const auto p = Projective<F>::Load(points[i]);
        const F inverse = TimesConjugate(p.z, inverse_norm);
        Product(p.x, inverse).Store(out[i].x.word);
        Product(p.l, inverse).Store(out[i].lambda.word);
      });
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_LAMBDA_H_
