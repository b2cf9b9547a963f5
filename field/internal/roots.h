// Square roots and roots of s^2 + s = c, from linear maps of the base field. Constant-time.

#ifndef CURVESUM_FIELD_INTERNAL_ROOTS_H_
#define CURVESUM_FIELD_INTERNAL_ROOTS_H_

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Replaces each c, in `count` packs that lie `stride` words apart, by one of the two roots of
// s^2 + s = c, which differ by 1. Where Tr(c) = 1 there is none, and the result means nothing.
// `half_trace` is the half-trace H of the base field in kArrayForm: H(c)^2 + H(c) = c + Tr(c).
template <class F>
CURVESUM_INLINE void SolveQuadratic(const void* half_trace, uint64_t* packs, size_t stride,
                                    size_t count) {
  using Base = typename F::Base;
  if constexpr (F::kDegree == Base::kDegree) {
    ApplyToArray<F>(half_trace, packs, stride, count);
  } else {
    // By components, s1^2 + s1 = c1 and s0^2 + s0 = c0 + s1^2. Adding 1 to s1 flips the trace of
    // the second right-hand side, so exactly one s1 leads to a solution.
    for (size_t i = 0; i < count; ++i) {
      const F c = F::Load(packs + i * stride);
      (c.x0() + c.x1()).Store(packs + i * stride);
    }
    ApplyToArray<Base>(half_trace, packs + Base::kStride, stride, count);
    for (size_t i = 0; i < count; ++i) {
      const F partial = F::Load(packs + i * stride);
      const Base right = partial.x0() + partial.x1();
      const typename F::Word flip = Trace(right);
      F::Of(AddBit(right, flip), AddBit(partial.x1(), flip)).Store(packs + i * stride);
    }
    ApplyToArray<Base>(half_trace, packs, stride, count);
  }
}

template <class F>
CURVESUM_INLINE F SolveQuadratic(const void* half_trace, const F& c) {
  uint64_t pack[F::kStride];
  c.Store(pack);
  SolveQuadratic<F>(half_trace, pack, F::kStride, 1);
  return F::Load(pack);
}

// `square_root` is that of the base field, in kArrayForm.
template <class F>
CURVESUM_INLINE F SquareRoot(const void* square_root, const F& x) {
  using Base = typename F::Base;
  uint64_t parts[F::kStride];
  x.Store(parts);
  if constexpr (F::kDegree != Base::kDegree) (x.x0() + x.x1()).Store(parts);
  ApplyToArray<Base>(square_root, parts, Base::kStride, F::kWords / Base::kWords);
  return F::Load(parts);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_ROOTS_H_
