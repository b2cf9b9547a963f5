// The steps of an inversion, and their interpreter. plan.h has the mathematics. All of it is
// constant-time unless the program has tables.

#ifndef CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
#define CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/chunked_power.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Whether ChunkedPower::Times can pay. In the largest fields its two wide products are slower than
// one and a product in quarters.
template <class F>
inline constexpr bool kWeighsFactor =
    kPowerForm<typename F::Pack> == MapForm::kChunks && F::kWords < kLeastWordsForQuarters;

// base^(2^squarings) * factor.
template <class F>
CURVESUM_INLINE F SquaringStep(int squarings, F base, const F& factor) {
  for (int k = 0; k < squarings; ++k) base = F::SquareInChain(base);
  return F::ProductInChain(base, factor);
}

// The same by a stored map: a table with blocks of kBits, or for 0 a matrix. If kEarlyBase, the
// base is from an earlier step than the factor, so its power can be ready when the factor is.
template <int kBits, bool kEarlyBase, class F>
CURVESUM_INLINE F MapStep(const void* map, const F& base, const F& factor) {
  if constexpr (kBits != 0) {
    return F::ProductInChain(ApplyTable<kBits, /*kUnrolled=*/true>(map, base), factor);
  } else if constexpr (kPowerForm<typename F::Pack> != MapForm::kChunks) {
    return F::ProductInChain(F::template Call<ApplyToPack<F>>(map, base), factor);
  } else if constexpr (kEarlyBase || !kWeighsFactor<F>) {
    return F::ProductInChain(ChunkedPower<F>::Of(map, base), factor);
  } else {
    return ChunkedPower<F>::Times(map, base, factor);
  }
}

// Calls a step of straight-line code. Between long steps, a trip through memory is hardly felt.
// Unrolled tables make the steps of a plan longer.
template <bool kHasTables, auto kStep, class How, class F>
CURVESUM_INLINE F Step(How how, const F& base, const F& factor) {
  if constexpr (F::kWords <= (F::Pack::kLanes > 1 ? 2 : kHasTables ? 4 : 5)) {
    return kStep(how, base, factor);
  } else {
    return F::template Outlined<kStep>(how, base, factor);
  }
}

template <class F>
CURVESUM_INLINE F InterpretStep(MapForm form, const Instruction& step, const F& base,
                                const F& factor) {
  if (step.map == nullptr) return SquaringStep(step.squarings, base, factor);
  if constexpr (F::Pack::kLanes == 1) {
    if (IsTable(form)) return F::ProductInChain(ApplyTable(form, step.map, base), factor);
  }
  if (kWeighsFactor<F> && step.base < step.factor) return MapStep<0, true>(step.map, base, factor);
  return MapStep<0, false>(step.map, base, factor);
}

// A copy in wider moves would have to wait until the stores of the words reach the cache.
template <class F>
CURVESUM_INLINE F ByWords(const F& x) {
  return F::Generate([&](int i) CURVESUM_LAMBDA { return Opaque(x.word[i]); });
}

// The last value of the program's chain.
template <class F>
CURVESUM_INLINE F Interpret(const Program& program, F x) {
  // The size follows the program, because callers with secrets wipe all the stack that they used.
  auto* values =
      static_cast<F*>(__builtin_alloca_with_align(program.size * sizeof(F), 8 * alignof(F)));
  for (size_t i = 0; i < program.size; ++i) {
    const Instruction& step = program.steps[i];
    values[i] = ByWords(x);
    // The last value stays in registers.
    F factor = x;
    if (__builtin_expect(step.factor != i, 0)) factor = ByWords(values[step.factor]);
    if (__builtin_expect(step.base != i, 0)) x = ByWords(values[step.base]);
    x = InterpretStep(program.form, step, x, factor);
  }
  return x;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
