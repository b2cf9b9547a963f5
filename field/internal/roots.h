// Square roots, and roots of s^2 + s = c. Constant-time.

#ifndef CURVESUM_FIELD_INTERNAL_ROOTS_H_
#define CURVESUM_FIELD_INTERNAL_ROOTS_H_

#include "curvesum/field/internal/apply_map.h"
#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Eight packs, in place, with half the look-ups of a general map. If r is a root for z^i, then
// r + z^i is one for z^(2i). So from the top down, the even bits of c move to half their place and
// join the root, and only odd bits are left (Fong, Hankerson, Lopez and Menezes).
template <class F>
CURVESUM_NOINLINE void SolveByFolding(const void* folded_half_trace, F* packs) {
  using Word = typename F::Word;
  constexpr int kPairs = FoldedBytes(F::kDegree) - 1;
  // Each parts the bits of two bytes that alternate in a nibble.
  static constexpr uint8_t kPartLow[16] = {0x00, 0x01, 0x10, 0x11, 0x02, 0x03, 0x12, 0x13,
                                           0x20, 0x21, 0x30, 0x31, 0x22, 0x23, 0x32, 0x33};
  static constexpr uint8_t kPartHigh[16] = {0x00, 0x04, 0x40, 0x44, 0x08, 0x0c, 0x48, 0x4c,
                                            0x80, 0x84, 0xc0, 0xc4, 0x88, 0x8c, 0xc8, 0xcc};
  Word bytes[8 * F::kWords];
  for (int k = 0; k < 8; ++k) packs[k] = MapInput(packs[k]);
  Word nibbles[2 * (kPairs + 1)];
  Word* even = nibbles + 2 * kPairs;
  Word moved[8 * F::kWords];
  // A word at a time, so that its bytes stay in registers.
  CURVESUM_UNROLL
  for (int w = F::kWords - 1; w >= 0; --w) {
    ForEachByteOfWord(packs, w, [&](int j, Word v) CURVESUM_LAMBDA { bytes[j] = v; });
    CURVESUM_UNROLL
    for (int k = 4 * w + 3; k >= 4 * w; --k) {
      if (k >= kPairs) continue;
      const auto byte = [&](int j) CURVESUM_LAMBDA {
        return j > 0 && j < kPairs ? bytes[j] ^ moved[j] : bytes[j];
      };
      const Word exchanged = (byte(2 * k) >> 1 ^ byte(2 * k + 1)) & 0x5555555555555555;
      SplitNibbles(byte(2 * k + 1) ^ exchanged, nibbles + 2 * k);
      SplitNibbles(byte(2 * k) ^ exchanged << 1, even);
      if (k == 0) continue;
      moved[k] = F::Pack::Isa::LookUpNibbles(kPartLow, even[0]) |
                 F::Pack::Isa::LookUpNibbles(kPartHigh, even[1]);
    }
  }
  moved[0] = Word{};
  CURVESUM_UNROLL
  for (int j = kPairs; j < 8 * F::kWords; ++j) moved[j] = Word{};
  SumNibbleImages<2 * (kPairs + 1)>(
      folded_half_trace, nibbles, [&](int j) CURVESUM_LAMBDA { return moved[j]; }, packs);
}

// Replaces each c in a group of packs of the base field by a root of s^2 + s = c + Tr(c).
template <class F>
CURVESUM_INLINE void SolveInBase(const void* half_trace, F* group) {
  if constexpr (kArrayForm<typename F::Pack> == MapForm::kNibbles) {
    SolveByFolding(half_trace, group);
  } else {
    ApplyToGroup(half_trace, group);
  }
}

// Calls root(i, s) for i = 0 to count - 1, where s is one of the two roots of s^2 + s = c(i), which
// differ by 1. Where Tr(c) = 1 there is none, and s means nothing. `half_trace` is what
// Field::HalfTraceMatrix gives for the base field. GF(2^254) takes two maps in a row, so there it
// works on kGroups groups at once, which the CPU can overlap.
template <class F, size_t kGroups = 1, class C, class Root>
CURVESUM_INLINE void SolveQuadratics(const void* half_trace, size_t count, C c, Root root) {
  using Base = typename F::Base;
  if constexpr (F::kDegree == Base::kDegree) {
    ForEachGroup<F>(
        count, c, [&](F* group) CURVESUM_LAMBDA { SolveInBase(half_trace, group); }, root);
  } else {
    // By components, s1^2 + s1 = c1 and s0^2 + s0 = c0 + s1^2. Adding 1 to s1 flips the trace of
    // the second right-hand side, so exactly one s1 leads to a solution.
    constexpr size_t kSize = kGroups * kGroupSize<F>;
    const auto solve = [&](Base* packs) CURVESUM_LAMBDA {
      CURVESUM_UNROLL
      for (size_t i = 0; i < kSize; i += kGroupSize<F>) SolveInBase(half_trace, packs + i);
    };
    Base s1[kSize];
    size_t next = 0;
    ForEachGroup<Base, kSize>(
        count,
        [&](size_t i) CURVESUM_LAMBDA {
          const F right = c(i);
          s1[next++ % kSize] = right.x1();
          return right.x0() + right.x1();
        },
        [&](Base* s0) CURVESUM_LAMBDA {
          solve(s1);
          for (size_t i = 0; i < kSize; ++i) {
            const Base right = s0[i] + s1[i];
            const typename F::Word flip = Trace(right);
            s0[i] = AddBit(right, flip);
            s1[i] = AddBit(s1[i], flip);
          }
          solve(s0);
        },
        [&](size_t i, const Base& s0) CURVESUM_LAMBDA { root(i, F::Of(s0, s1[i % kSize])); });
  }
}

// Byte 2i + kOdd of a word of a, and then of the same word of b.
template <int kOdd>
constexpr int AlternateByteIndex(int i, int n) {
  return i / 8 * 8 + i % 4 * 2 + kOdd + i % 8 / 4 * n;
}

// The even bits of the two words `low` and `high`, and their odd bits.
template <class P>
CURVESUM_INLINE WordPair<typename P::Word> EvenAndOddBits(typename P::Word low,
                                                          typename P::Word high) {
  using Word = typename P::Word;
  const Word first = Shuffle<uint8_t, AlternateByteIndex<0>>(low, high);
  const Word second = Shuffle<uint8_t, AlternateByteIndex<1>>(low, high);
  const auto gather = [&](int odd) CURVESUM_LAMBDA {
    if constexpr (kArrayForm<P> == MapForm::kBlocks) {
      constexpr uint64_t kEvenBits = 0x01041040;
      return P::Isa::MultiplyBlocks(Word{} + (kEvenBits << odd << 32), first) ^
             P::Isa::MultiplyBlocks(Word{} + (kEvenBits << odd), second);
    } else {
      // The bits of the two bytes alternate at first, and two exchanges part them.
      Word bits = (first >> odd & 0x5555555555555555) | (second << (1 - odd) & 0xaaaaaaaaaaaaaaaa);
      const Word pairs = (bits ^ bits >> 1) & 0x2222222222222222;
      bits ^= pairs ^ pairs << 1;
      const Word quads = (bits ^ bits >> 2) & 0x0c0c0c0c0c0c0c0c;
      return bits ^ quads ^ quads << 2;
    }
  };
  return {gather(0), gather(1)};
}

// The root of e(z^2) + z o(z^2) is e + sqrt(z) o, and in GF(2^127) sqrt(z) is z^64 + z^32.
template <class P>
CURVESUM_INLINE Gf254<P> SquareRoot(const Gf254<P>& v) {
  const auto root = [](const Gf2m<127, P>& base) CURVESUM_LAMBDA {
    const auto [even, odd] = EvenAndOddBits<P>(base.word[0], base.word[1]);
    return Gf2m<127, P>{{{even ^ odd << 32, odd ^ odd >> 32}}};
  };
  return Gf254<P>::Of(root(v.x0() + v.x1()), root(v.x1()));
}

// For one lane.
template <class F>
CURVESUM_INLINE F SolveQuadratic(const void* half_trace, F c) {
  SolveQuadratics<F>(
      half_trace, 1, [&](size_t /*i*/) CURVESUM_LAMBDA { return c; },
      [&](size_t /*i*/, const F& root) CURVESUM_LAMBDA { c = root; });
  return c;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_ROOTS_H_
