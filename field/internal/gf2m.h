// GF(2^m) in a polynomial basis, one element in each lane of a pack. All of it is constant-time.
//
// With n words to an element and modulus f = z^m + t(z), let s = 64n - m be the spare bits.
// Arithmetic is done modulo z^s f, where
//
//   z^(64n) = z^s t(z),
//
// so a reduction moves whole words and never masks. Any n words then stand for an element, and
// most elements have several spellings: Canonical() gives the one of degree below m.

#ifndef CURVESUM_FIELD_INTERNAL_GF2M_H_
#define CURVESUM_FIELD_INTERNAL_GF2M_H_

#include "curvesum/field/internal/polynomial.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Bit i is Tr(z^i), the i-th power sum of the roots of f, from Newton's identities.
constexpr Words TraceBits(const FieldSpec& f) {
  Words bits;
  bits.word[0] = 1;  // m is odd
  for (int i = 1; i < 64 * WordsOf(f.m); ++i) {
    uint64_t sum = 0;
    for (int t = 0; t < f.terms; ++t) {
      const int j = i - (f.m - f.tail[t]);
      if (j > 0) sum ^= bits.word[j / 64] >> j % 64;
      if (j == 0) sum ^= static_cast<uint64_t>(i);
    }
    bits.word[i / 64] |= (sum & 1) << i % 64;
  }
  return bits;
}

template <int kM, class P>
struct Gf2m : Bits<Gf2m<kM, P>, WordsOf(kM), P> {
  using Word = typename P::Word;
  // The field that norms lie in. Code that also serves GF(2^254) inverts and scales there.
  using Base = Gf2m;
  static constexpr int kDegree = kM;
  static constexpr int kN = WordsOf(kM);
  static constexpr int kSpare = 64 * kN - kM;
  static constexpr FieldSpec kSpec = kFields[FieldIndex(kM)];

  // A product that is not yet reduced. Sums of them share one reduction.
  using Wide = Polynomial<2 * kN, P>;
  using Terms = KaratsubaTerms<kN, P>;

  // Reduces the kN + kHigh words of d. `kTopBits` bounds the bits of the last one.
  template <int kHigh, int kTopBits>
  static CURVESUM_INLINE Gf2m Fold(Polynomial<kN + kHigh, P> d) {
    const Word* high = d.word + kN;
    // From the top down, so that a high word is final before it is moved.
    CURVESUM_UNROLL
    for (int i = kN + kHigh - 2; i >= 0; --i) {
      CURVESUM_UNROLL
      for (int t = 0; t < kSpec.terms; ++t) {
        const int shift = (kSpec.tail[t] + kSpare) % 64;
        const int j = i - (kSpec.tail[t] + kSpare) / 64;
        const bool spills =
            shift > 0 && j > 0 && (j < kHigh || (j == kHigh && kTopBits + shift > 64));
        Word moved = {};
        if (j >= 0 && j < kHigh) moved = high[j] << shift;
        if (spills) moved |= high[j - 1] >> (64 - shift);
        d.word[i] ^= moved;
      }
    }
    return Gf2m::Generate([&](int i) CURVESUM_LAMBDA { return d.word[i]; });
  }

  static CURVESUM_INLINE Gf2m ReduceInline(const Wide& d) { return Fold<kN, 63>(d); }

  static CURVESUM_INLINE Wide WideSquareInline(const Gf2m& a) {
    Wide d;
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) {
      const auto [low, high] = P::Square(a.word[i]);
      d.word[2 * i] = low;
      d.word[2 * i + 1] = high;
    }
    return d;
  }
  static CURVESUM_INLINE Wide WideProductInline(const Gf2m& a, const Gf2m& b) {
    if constexpr (kHasQuarters<P> && kN >= kLeastWordsForQuarters) {
      return ProductInQuarters<kN, P>(a.word, b.word);
    } else {
      return Terms::Of(a.word, b.word).Collect();
    }
  }

  // In GF(2^127), z^128 = z^64 + z takes the words d0 to d3 to
  //
  //   (d0 + z t) + (d1 + t + z d3) z^64,    with t = d2 + d3.
  //
  // Written in Karatsuba's terms, a third of its additions cancel.
  static CURVESUM_INLINE Gf2m ReduceTerms(const Terms& terms) {
    static_assert(kM == 127);
    const auto [l0, l1] = P::Split(terms.diagonal[0]);
    const auto [m0, m1] = P::Split(terms.cross[0]);
    const auto [h0, h1] = P::Split(terms.diagonal[1]);
    return {{{l0 ^ (l1 ^ m1 ^ h0) << 1, l0 ^ m0 ^ m1 ^ (h1 << 1 | h0 >> 63)}}};
  }
  static CURVESUM_INLINE Gf2m SquareInline(const Gf2m& a) {
    const Wide d = WideSquareInline(a);
    if constexpr (kM == 127) {
      const Word t = d.word[2] ^ d.word[3];  // A square has no odd bits, so z t has no carry.
      return {{{d.word[0] ^ t << 1, d.word[1] ^ t ^ d.word[3] << 1}}};
    } else {
      return ReduceInline(d);
    }
  }
  static CURVESUM_INLINE Gf2m ProductInline(const Gf2m& a, const Gf2m& b) {
    if constexpr (kM == 127) {
      return ReduceTerms(Terms::Of(a.word, b.word));
    } else {
      return ReduceInline(WideProductInline(a, b));
    }
  }

  // Only GF(2^127) is inlined: in the larger fields that gains little and costs minutes to compile.
  template <auto kFunction, class... Arguments>
  static CURVESUM_NOINLINE auto Outlined(const Arguments&... arguments) {
    return kFunction(arguments...);
  }
  template <auto kFunction, class... Arguments>
  static CURVESUM_INLINE auto Call(const Arguments&... arguments) {
    if constexpr (kN == 2) {
      return kFunction(arguments...);
    } else {
      return Outlined<kFunction>(arguments...);
    }
  }

  friend CURVESUM_INLINE Gf2m operator*(const Gf2m& a, const Gf2m& b) {
    return Call<ProductInline>(a, b);
  }
  friend CURVESUM_INLINE Gf2m Square(const Gf2m& a) { return Call<SquareInline>(a); }
  friend CURVESUM_INLINE Wide WideProduct(const Gf2m& a, const Gf2m& b) {
    return Call<WideProductInline>(a, b);
  }
  friend CURVESUM_INLINE Wide WideSquare(const Gf2m& a) { return WideSquareInline(a); }
  // Requires a sum of products and squares.
  static CURVESUM_INLINE Gf2m Reduce(const Wide& d) { return Call<ReduceInline>(d); }

  // Requires 0 < kPower < 64.
  template <int kPower = 1>
  friend CURVESUM_INLINE Gf2m TimesZ(const Gf2m& a) {
    return Fold<1, kPower>(Polynomial<kN + 1, P>::Generate([&](int i) CURVESUM_LAMBDA {
      return (i < kN ? a.word[i] << kPower : Word{}) |
             (i > 0 ? a.word[i - 1] >> (64 - kPower) : Word{});
    }));
  }

  friend CURVESUM_INLINE Gf2m Canonical(Gf2m a) {
    const Word excess = a.word[kN - 1] >> (64 - kSpare);
    a.word[kN - 1] &= ~uint64_t{0} >> kSpare;
    CURVESUM_UNROLL
    for (int t = 0; t < kSpec.terms; ++t) {
      const int i = kSpec.tail[t] / 64;
      const int shift = kSpec.tail[t] % 64;
      a.word[i] ^= excess << shift;
      if (shift + kSpare > 64) a.word[i + 1] ^= excess >> (64 - shift);
    }
    return a;
  }

  // The mask of the lanes that are zero.
  friend CURVESUM_INLINE Word IsZero(const Gf2m& a) {
    const Gf2m c = Canonical(a);
    Word any = {};
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) any |= c.word[i];
    return MaskOfZero(any);
  }

  // The mask of the lanes whose trace is 1.
  friend CURVESUM_INLINE Word Trace(const Gf2m& a) {
    constexpr Words kBits = TraceBits(kSpec);
    Word sum = {};
    [&]<int... kI>(std::integer_sequence<int, kI...>) CURVESUM_LAMBDA {
      ((sum ^= SumInTopBit<kBits.word[kI]>(a.word[kI])), ...);
    }(std::make_integer_sequence<int, kN>());
    return MaskOfTopBit(sum);
  }

  // 1/a = TimesConjugate(a, 1/Norm(a)), here as in GF(2^254).
  friend CURVESUM_INLINE Gf2m Norm(const Gf2m& a) { return a; }
  friend CURVESUM_INLINE Gf2m TimesConjugate(const Gf2m& /*a*/, const Gf2m& k) { return k; }

  // The sum of the bits of `word` that kMask picks, in the top bit.
  template <uint64_t kMask>
  static CURVESUM_INLINE Word SumInTopBit([[maybe_unused]] Word word) {
    if constexpr (kMask == 0) {
      return Word{};
    } else {
      return word << (63 - __builtin_ctzll(kMask)) ^ SumInTopBit<(kMask & (kMask - 1))>(word);
    }
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_GF2M_H_
