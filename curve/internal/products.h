// Products for long formulas: always calls, so that the kernels stay small, and with one reduction
// for a sum of two (lazy reduction). GF(2^254) reduces in so few steps that it is not lazy.

#ifndef CURVESUM_CURVE_INTERNAL_PRODUCTS_H_
#define CURVESUM_CURVE_INTERNAL_PRODUCTS_H_

#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
inline constexpr bool kIsExtension = F::kDegree != F::Base::kDegree;

template <class F>
CURVESUM_NOINLINE F ExtensionProduct(const F& a, const F& b) {
  return a * b;
}

template <class F>
CURVESUM_INLINE F Product(const F& a, const F& b) {
  if constexpr (kIsExtension<F>) {
    return ExtensionProduct(a, b);
  } else {
    return a * b;
  }
}

// a b + c d.
template <class F>
CURVESUM_NOINLINE F SumOfProducts(const F& a, const F& b, const F& c, const F& d) {
  if constexpr (kIsExtension<F>) {
    return Product(a, b) + Product(c, d);
  } else {
    return F::ReduceInline(WideProduct(a, b) + WideProduct(c, d));
  }
}

// a b + c^2.
template <class F>
CURVESUM_NOINLINE F ProductPlusSquare(const F& a, const F& b, const F& c) {
  if constexpr (kIsExtension<F>) {
    return Product(a, b) + Square(c);
  } else {
    return F::ReduceInline(WideProduct(a, b) + WideSquare(c));
  }
}

// Whether a constant of the curve is 0 or 1, so that a product with it can be left out.
template <class F>
CURVESUM_INLINE bool IsBit(const Words& constant) {
  uint64_t rest = constant.word[0] >> 1;
  for (int i = 1; i < F::kWords; ++i) rest |= constant.word[i];
  return rest == 0;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_PRODUCTS_H_
