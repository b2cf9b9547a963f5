// Montgomery's trick: many inverses for one inversion and three products each.
//
// With p_i = x_0 ... x_(i-1), 1/x_i = p_i / p_(i+1) and 1/p_i = x_i / p_(i+1). Each lane runs its
// own product. A numerator that all the quotients share costs one more product in all.

#ifndef CURVESUM_INVERT_INTERNAL_MONTGOMERY_H_
#define CURVESUM_INVERT_INTERNAL_MONTGOMERY_H_

#include "curvesum/field/internal/gf2m.h"
#include "curvesum/field/internal/limbs.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <int kM>
CURVESUM_INLINE Limbs<kM> RunInRegisters(decltype(Routine::in_registers) routine,
                                         const Program& program, const Limbs<kM>& x) {
  const auto pair = [&](int i)
                        CURVESUM_LAMBDA { return i < Limbs<kM>::kLimbs ? x.limb[i] : TwoWords{}; };
  TwoWords out[5];
  const LowWords low = routine(pair(0), pair(1), pair(2), pair(3), pair(4), program, out);
  return Limbs<kM>::Generate(
      [&](int i) CURVESUM_LAMBDA { return (i < LowWords::kPairs ? low.pair : out)[i]; });
}

// 1/x in GF(2^m), or zero for zero. Constant-time unless the program has tables.
template <class F>
CURVESUM_INLINE F RunProgram(const Program& program, const F& x) {
  if constexpr (F::Pack::kLanes == 1) {
    return RunInRegisters(program.invert.in_registers, program, Limbs<F::kDegree>::Of(x)).ToWords();
  } else {
    alignas(typename F::Word) uint64_t words[F::kStride];
    x.Store(words);
    program.invert.on_pack(program, words, words);
    return F::Load(words);
  }
}

// x, but 1 in the lanes of `zero`, which is IsZero(x).
template <class F>
CURVESUM_INLINE F OneForZero(const F& x, typename F::Word zero) {
  return AddBit(x, zero);
}

// Calls divisor(i) for i = 0 to packs - 1, and then quotient(i, numerator / divisor(i)) in the
// reverse order. No lane of a divisor may be zero, or it would spoil all that share the lane.
// Requires packs > 0, and DivisionScratchWords of scratch.
template <class F, class Divisor, class Quotient>
CURVESUM_INLINE void DivideByEach(const Program& program, const F& numerator, size_t packs,
                                  uint64_t* __restrict scratch, Divisor divisor,
                                  Quotient quotient) {
  struct Term {
    F x, product_before;
  };
  static_assert(sizeof(Term) ==
                DivisionScratchWords(1, F::kDegree, F::Pack::kLanes) * sizeof(uint64_t));
  auto* terms = reinterpret_cast<Term*>(scratch);
  // One lane is bound by latency, so it leaves out the products with 1 at the first divisor.
  constexpr bool kSingle = F::Pack::kLanes == 1;
  F product = F::One();
  for (size_t i = 0; i < packs; ++i) {
    const F x = divisor(i);
    terms[i] = {x, product};
    product = kSingle && i == 0 ? x : product * x;
  }
  F rest = RunProgram(program, product) * numerator;
  for (size_t i = packs; i-- > 0;) {
    const bool first = kSingle && i == 0;
    const F result = first ? rest : rest * terms[i].product_before;
    if (!first) rest = rest * terms[i].x;
    quotient(i, result);
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_INVERT_INTERNAL_MONTGOMERY_H_
