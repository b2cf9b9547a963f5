// The Montgomery ladder of Lopez and Dahab, on x = X/Z alone, with (1 : 0) for the identity.
//
// It holds R = jP and S = R + P for the leading bits j of the scalar. Each bit doubles one of them
// and replaces the other by their sum. With U = X_R Z_S and V = X_S Z_R,
//
//   R + S = (x Z + U V : Z) for Z = (U + V)^2,    2R = ((X^2 + sqrt(b) Z^2)^2 : X^2 Z^2).
//
// That is 6M + 4S with nine reductions, and 1M less for b = 1. Neither formula gives (0 : 0), as
// U = V = 0 needs R = S. So the ladder is right for every scalar and every point of the curve.

#ifndef CURVESUM_CURVE_INTERNAL_LADDER_H_
#define CURVESUM_CURVE_INTERNAL_LADDER_H_

#include "curvesum/curve/internal/affine.h"
#include "curvesum/curve/internal/products.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
struct XOnly {
  F x, z;
};

template <class F>
CURVESUM_INLINE void SwapIf(typename F::Word mask, XOnly<F>& r, XOnly<F>& s) {
  const F x = Keep(mask, r.x + s.x);
  const F z = Keep(mask, r.z + s.z);
  r = {r.x + x, r.z + z};
  s = {s.x + x, s.z + z};
}

// R with its y, from P = (x, y) and S = R + P:
//
//   y_R = (x_R + x) ((x_R + x) (x_S + x) + x^2 + y) / x + y.
//
// The divisor x Z_R Z_S is zero only if R is the identity or -P, since x = 0 makes 2P the identity.
// The identity is stored as (0, 0), so it is handled as a P with x = 0.
template <class F>
CURVESUM_INLINE Affine<F> RecoverY(const Program& inversion, const Affine<F>& p, const XOnly<F>& r,
                                   const XOnly<F>& s) {
  const F x_zs = Product(p.x, s.z);
  const F divisor = Product(x_zs, r.z);
  const F inverse = TimesConjugate(divisor, RunProgram(inversion, Norm(divisor)));
  const F x = Product(Product(r.x, x_zs), inverse);
  const F rise =
      SumOfProducts(r.x + Product(p.x, r.z), s.x + x_zs, Square(p.x) + p.y, Product(r.z, s.z));
  const F y = Product(Product(x + p.x, rise), inverse) + p.y;
  const Affine<F> q = Select(IsZero(s.z), Affine<F>{p.x, p.x + p.y}, Affine<F>{x, y});
  const typename F::Word finite = ~IsZero(r.z);
  return {Canonical(Keep(finite, q.x)), Canonical(Keep(finite, q.y))};
}

// MultiplyKernels::ladder.
template <class F>
void Ladder(const CurveConstants& curve, const uint64_t* k, int bits, uint64_t* point) {
  using P = typename F::Pack;
  const auto p = Affine<F>::Load(point);
  const auto sqrt_b = F::Base::Broadcast(curve.sqrt_b);
  const bool b_is_one = IsBit<F>(curve.b);
  XOnly<F> r = {F::One(), F::Zero()};
  XOnly<F> s = {p.x, F::One()};
  typename F::Word swapped = {};
  for (int i = bits - 1; i >= 0; --i) {
    const typename F::Word bit = MaskOfTopBit(P::Load(k + i / 64 * P::kLanes) << (63 - i % 64));
    SwapIf(bit ^ swapped, r, s);
    swapped = bit;
    // In this order no step needs the one just before it, so the CPU can overlap them.
    const F u = Product(r.x, s.z);
    const F v = Product(s.x, r.z);
    const F zz = Square(r.z);
    const F xx = Square(r.x);
    s.z = Square(u + v);
    const F root = xx + (b_is_one ? zz : zz * sqrt_b);
    r.z = Product(xx, zz);
    s.x = SumOfProducts(u, v, p.x, s.z);
    r.x = Square(root);
  }
  SwapIf(swapped, r, s);
  RecoverY(*curve.inversion, p, r, s).Store(point);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_LADDER_H_
