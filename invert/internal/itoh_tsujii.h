// The interpreter of inversion plans. plan.h has the mathematics.

#ifndef CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
#define CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
CURVESUM_INLINE F ApplyStoredMap(MapForm form, const void* map, const F& x) {
  if constexpr (F::Pack::kLanes == 1) {
    if (IsTable(form)) return ApplyTable(form, map, x);
  }
  return ApplyToPack(map, x);
}

// 1/x in GF(2^m), or zero for zero. Constant-time unless the program has tables.
template <class F>
CURVESUM_NOINLINE F RunProgram(const Program& program, const F& input) {
  // No larger than need be, since the callers with secrets wipe all the stack that they used.
  auto* values =
      static_cast<F*>(__builtin_alloca_with_align(program.size * sizeof(F), 8 * alignof(F)));
  F x = input;
  for (size_t i = 0; i < program.size; ++i) {
    const Instruction& step = program.steps[i];
    values[i] = x;
    // Most steps extend the last value, which then stays in registers.
    if (__builtin_expect(step.base != i, 0)) x = values[step.base];
    if (step.map != nullptr) {
      x = ApplyStoredMap(program.form, step.map, x);
    } else {
      for (int k = 0; k < step.squarings; ++k) x = F::SquareInline(x);
    }
    x = F::ProductInline(x, values[step.factor]);
  }
  return Square(x);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
