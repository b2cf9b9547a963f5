// The steps of an inversion, and their interpreter. plan.h has the mathematics. All of it is
// constant-time unless the program has tables.

#ifndef CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
#define CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_

#include <type_traits>

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/chunked_power.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// How a chain on packs F holds its values: whole packs as they are, and one element in limbs. With
// matrices in chunks, each quarter of a vector has a copy of that element.
template <class F, bool kHasTables>
using ChainValue = std::conditional_t<
    (F::Pack::kLanes > 1), F,
    Limbs<F::kDegree,
          std::conditional_t<!kHasTables && kPowerForm<typename F::Pack> == MapForm::kChunks,
                             typename F::Pack::Isa::Native, Vector128>>>;

template <class T>
inline constexpr bool kIsInLimbs = requires { T::kLimbs; };
template <class T>
inline constexpr bool kIsInQuarters = requires { requires sizeof(T::limb[0]) == 64; };

// Whether ChunkedPower::Times can pay. In the largest field its two wide products are slower than
// one and a product in thirds.
template <class T>
inline constexpr bool kWeighsFactor = kIsInQuarters<T> && T::kWords < kMaxWords;

// base^(2^squarings) * factor.
template <class T>
CURVESUM_INLINE T SquaringStep(int squarings, T base, const T& factor) {
  for (int k = 0; k < squarings; ++k) base = T::SquareInline(base);
  return T::ProductInline(base, factor);
}

// The same by a stored map: a table with blocks of kBits, or for 0 a matrix. If kEarlyBase, the
// base is from an earlier step than the factor, so its power can be ready when the factor is.
template <int kBits, bool kEarlyBase, class T>
CURVESUM_INLINE T MapStep(const void* map, const T& base, const T& factor) {
  if constexpr (!kIsInLimbs<T>) {
    return T::ProductInline(T::template Call<ApplyToPack<T>>(map, base), factor);
  } else if constexpr (kBits != 0) {
    return T::ProductInline(T::Of(ApplyTable<kBits, /*kUnrolled=*/true>(map, base.ToWords())),
                            factor);
  } else if constexpr (!kIsInQuarters<T>) {
    using F = typename T::InWords;
    return T::ProductInline(T::Of(F::template Call<ApplyToPack<F>>(map, base.ToWords())), factor);
  } else if constexpr (kEarlyBase || !kWeighsFactor<T>) {
    return T::ProductInline(ChunkedPower<T>::Of(map, base), factor);
  } else {
    return ChunkedPower<T>::Times(map, base, factor);
  }
}

// Long steps are not inlined, or the code would outgrow the CPU's cache of instructions. Unrolled
// tables make the steps of a plan longer.
template <class T, bool kHasTables>
inline constexpr bool kInlinesSteps = T::kWords <= (!kIsInLimbs<T> ? 2
                                                    : kHasTables   ? 4
                                                                   : 5);

// Calls a step of straight-line code.
template <bool kHasTables, auto kStep, class How, class T>
CURVESUM_INLINE T Step(How how, const T& base, const T& factor) {
  if constexpr (kInlinesSteps<T, kHasTables>) {
    return kStep(how, base, factor);
  } else {
    return Gf2m<T::kDegree, Single>::template Outlined<kStep>(how, base, factor);
  }
}

template <class T>
CURVESUM_INLINE T InterpretStep(MapForm form, const Instruction& step, const T& base,
                                const T& factor) {
  if (step.map == nullptr) return SquaringStep(step.squarings, base, factor);
  if constexpr (kIsInLimbs<T> && !kIsInQuarters<T>) {
    if (IsTable(form))
      return T::ProductInline(T::Of(ApplyTable(form, step.map, base.ToWords())), factor);
  }
  if (kWeighsFactor<T> && step.base < step.factor) return MapStep<0, true>(step.map, base, factor);
  return MapStep<0, false>(step.map, base, factor);
}

// The last value of the program's chain, on packs F.
template <class F, class T>
CURVESUM_INLINE T Interpret(const Program& program, T x) {
  // The size follows the program, because callers with secrets wipe all the stack that they used.
  auto* values = static_cast<uint64_t*>(__builtin_alloca_with_align(
      program.size * F::kStride * sizeof(uint64_t), 8 * alignof(typename F::Word)));
  for (size_t i = 0; i < program.size; ++i) {
    const Instruction& step = program.steps[i];
    x.Store(values + i * F::kStride);
    // The last value stays in registers.
    T factor = x;
    if (__builtin_expect(step.factor != i, 0)) factor = T::Load(values + step.factor * F::kStride);
    if (__builtin_expect(step.base != i, 0)) x = T::Load(values + step.base * F::kStride);
    x = InterpretStep(program.form, step, x, factor);
  }
  return x;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_INVERT_INTERNAL_ITOH_TSUJII_H_
