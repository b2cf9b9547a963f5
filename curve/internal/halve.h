// Point halving, by algorithm 4.3 of Fong, Hankerson, Lopez and Menezes, "Field inversion and point
// halving revisited".
//
// The half of (u, l) has a root r of r^2 + r = u + a as its lambda, and x^2 = t + u for
// t = u (u + l + r). The other root adds u to t, and as Tr(u) = Tr(a) = 1, just one of the two has
// Tr(t) = 0, which puts the half in the subgroup. 2M and a half-trace, with the square root's 1M.

#ifndef CURVESUM_CURVE_INTERNAL_HALVE_H_
#define CURVESUM_CURVE_INTERNAL_HALVE_H_

#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/products.h"
#include "curvesum/field/internal/roots.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

constexpr int EvenByteIndex(int i, int /*n*/) { return 2 * i; }

// The root of e(z^2) + z o(z^2) is e + sqrt(z) o. Unlike a table, this takes no room in the cache.
template <class F>
CURVESUM_INLINE F SquareRootByProduct(const F& v, const typename F::Base& sqrt_z) {
  if constexpr (kIsExtension<F>) {
    return SquareRoot(v);
  } else {
    // Gathers the even bits of each two bytes in the first of them.
    const auto gather = [](Vector128 bits) CURVESUM_LAMBDA {
      bits &= 0x5555555555555555;
      bits = (bits | bits >> 1) & 0x3333333333333333;
      bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
      return bits | bits >> 4;
    };
    F even = F::Zero();
    F odd = F::Zero();
    CURVESUM_UNROLL
    for (int i = 0; i < F::kWords; i += 2) {
      const Vector128 pair =
          Zip<uint64_t, 0>(v.word[i], i + 1 < F::kWords ? v.word[i + 1] : Vector128{});
      const Vector128 both = Shuffle<uint8_t, EvenByteIndex>(gather(pair), gather(pair >> 1));
      even.word[i / 2] = both;
      odd.word[i / 2] = Zip<uint64_t, 1>(both, both);
    }
    return even + odd * sqrt_z;
  }
}

// Returns the square of the half's x, and makes `r` its lambda.
template <class F>
CURVESUM_INLINE F ChooseHalf(const F& u, const F& t, F& r) {
  const typename F::Word other_root = Trace(t);
  r = AddBit(r, other_root);
  return t + Keep(~other_root, u);
}

// MultiplyKernels::halve.
template <class F>
void Halve(const CurveConstants& curve, const HalvingConstants& constants, LambdaAffine& point,
           int times) {
  const auto sqrt_z = F::Base::Broadcast(constants.sqrt_z);
  F u = F::Load(point.x.word);
  F l = F::Load(point.lambda.word);
  for (int i = 0; i < times; ++i) {
    F r = u + F::Broadcast(curve.a);
    if constexpr (kIsExtension<F>) {
      r = SolveQuadratic(constants.half_trace, r);
    } else {
      uint64_t words[F::kWords];
      r.Store(words);
      constants.apply_table(constants.form, constants.half_trace, words);
      r = F::Load(words);
    }
    const F t = Product(u, u + l + r);
    u = SquareRootByProduct(ChooseHalf(u, t, r), sqrt_z);
    l = r;
  }
  u.Store(point.x.word);
  l.Store(point.lambda.word);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_HALVE_H_
