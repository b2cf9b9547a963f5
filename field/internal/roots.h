// Square roots and roots of s^2 + s = c, from linear maps of the base field. Constant-time.

#ifndef CURVESUM_FIELD_INTERNAL_ROOTS_H_
#define CURVESUM_FIELD_INTERNAL_ROOTS_H_

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Replaces each c in a group of packs by one of the two roots of s^2 + s = c, which differ by 1.
// Where Tr(c) = 1 there is none, and the result means nothing. `half_trace` is the half-trace H of
// the base field in kArrayForm: H(c)^2 + H(c) = c + Tr(c).
template <class F>
CURVESUM_INLINE void SolveQuadratics(const void* half_trace, F* group) {
  using Base = typename F::Base;
  if constexpr (F::kDegree == Base::kDegree) {
    ApplyToGroup(half_trace, group);
  } else {
    // By components, s1^2 + s1 = c1 and s0^2 + s0 = c0 + s1^2. Adding 1 to s1 flips the trace of
    // the second right-hand side, so exactly one s1 leads to a solution.
    constexpr size_t kSize = kGroupSize<F>;
    Base s0[kSize];
    Base s1[kSize];
    for (size_t i = 0; i < kSize; ++i) s1[i] = group[i].x1();
    ApplyToGroup(half_trace, s1);
    for (size_t i = 0; i < kSize; ++i) {
      const Base right = group[i].x0() + group[i].x1() + s1[i];
      const typename F::Word flip = Trace(right);
      s0[i] = AddBit(right, flip);
      s1[i] = AddBit(s1[i], flip);
    }
    ApplyToGroup(half_trace, s0);
    for (size_t i = 0; i < kSize; ++i) group[i] = F::Of(s0[i], s1[i]);
  }
}

// The following are for one lane.

template <class F>
CURVESUM_INLINE F SolveQuadratic(const void* half_trace, F c) {
  static_assert(kGroupSize<F> == 1);
  SolveQuadratics(half_trace, &c);
  return c;
}

// `square_root` is that of the base field, in kArrayForm.
template <class F>
CURVESUM_INLINE F SquareRoot(const void* square_root, F x) {
  static_assert(kGroupSize<F> == 1);
  if constexpr (F::kDegree == F::Base::kDegree) {
    ApplyToGroup(square_root, &x);
    return x;
  } else {
    return F::Of(SquareRoot(square_root, x.x0() + x.x1()), SquareRoot(square_root, x.x1()));
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_ROOTS_H_
