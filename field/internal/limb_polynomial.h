// Polynomials over GF(2) in limbs: two words side by side in 128 bits, the lower one first. A wider
// vector holds the limbs of several polynomials, and every operation here works within each.

#ifndef CURVESUM_FIELD_INTERNAL_LIMB_POLYNOMIAL_H_
#define CURVESUM_FIELD_INTERNAL_LIMB_POLYNOMIAL_H_

#include <utility>

#include "curvesum/field/internal/pack.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Calls function(i) for i from kCount - 1 down to 0. The top of a product has the longest way to go
// in a reduction, so it is always begun first.
template <int kCount, class Function>
CURVESUM_INLINE void FromTheTop([[maybe_unused]] Function function) {
  [&]<int... kI>(std::integer_sequence<int, kI...>) CURVESUM_LAMBDA {
    (function(kCount - 1 - kI), ...);
  }(std::make_integer_sequence<int, kCount>());
}

template <class V>
CURVESUM_INLINE V LimbOf(uint64_t low, uint64_t high) {
  return Zip<uint64_t, 0>(V{} + low, V{} + high);
}

constexpr int BetweenIndex(int i, int n) { return i % 2 == 0 ? i + 1 : n + i - 1; }

// The high word of `below`, and then the low word of `above`.
template <class V>
CURVESUM_INLINE V Between(V below, V above) {
  return Shuffle<uint64_t, BetweenIndex>(below, above);
}

template <class V>
CURVESUM_INLINE V Swapped(V limb) {
  return Between(limb, limb);
}

// The product of the low words (0) or the high words (1) of two limbs.
template <class V>
CURVESUM_INLINE V ProductOfWords(int which, V a, V b) {
  return which == 0 ? Isa::Clmul<0>(a, b) : Isa::Clmul<1>(a, b);
}

// A polynomial of kWords words, with a limb that starts at each of them, and one before the first.
// Those that nothing reads are never computed.
template <int kWords, class V>
struct LimbsAtEachWord {
  V limbs[kWords + 1];

  CURVESUM_INLINE V AtWord(int word) const {
    return word >= -1 && word < kWords ? limbs[word + 1] : V{};
  }

  // The 128 bits from bit `first` on, which may be negative. Requires zeros from bit `end` on.
  CURVESUM_INLINE V AtBit(int first, int end) const {
    const int word = first >> 6;
    const int shift = first & 63;
    V bits = {};
    if (first < end) bits = AtWord(word) >> shift;
    if (shift > 0 && 64 * (word + 1) < end) bits |= AtWord(word + 1) << (64 - shift);
    return bits;
  }
};

// A product as the multiplier leaves it: the sum of column[k] z^(64 k).
template <int kWords, class V>
struct Columns {
  V column[2 * kWords - 1];

  CURVESUM_INLINE V operator[](int k) const {
    return k >= 0 && k < 2 * kWords - 1 ? column[k] : V{};
  }

  CURVESUM_INLINE LimbsAtEachWord<2 * kWords, V> Collect() const {
    LimbsAtEachWord<2 * kWords, V> sum;
    FromTheTop<2 * kWords + 1>([&](int i) CURVESUM_LAMBDA {
      sum.limbs[i] = (*this)[i - 1] ^ Between((*this)[i - 2], (*this)[i]);
    });
    return sum;
  }
};

// The product of two polynomials of kWords words, by the identity of KaratsubaTerms. Each factor
// has kPerLimb words in a limb: both, or only the low one.
template <int kWords, int kPerLimb, class V>
CURVESUM_INLINE Columns<kWords, V> ProductOfLimbs(const V* a, const V* b) {
  // Word i plus word j, in the place of word i.
  const auto add = [](const V* x, int i, int j) CURVESUM_LAMBDA {
    const V other = x[j / kPerLimb];
    return x[i / kPerLimb] ^ (i % kPerLimb == j % kPerLimb ? other : Swapped(other));
  };
  V diagonal[kWords];
  FromTheTop<kWords>([&](int i) CURVESUM_LAMBDA {
    diagonal[i] = ProductOfWords(i % kPerLimb, a[i / kPerLimb], b[i / kPerLimb]);
  });
  Columns<kWords, V> product;
  FromTheTop<2 * kWords - 1>([&](int k) CURVESUM_LAMBDA {
    V sum = {};
    FromTheTop<kWords>([&](int i) CURVESUM_LAMBDA {
      // In this order, neighbouring columns share all their sums but one.
      if (k < kWords - 1) i = kWords - 1 - i;
      if (i <= k && k - i < kWords) sum ^= diagonal[i];
    });
    // The barriers keep the compiler from adding the terms that are ready last first.
    if (k > 0 && k < 2 * kWords - 2) sum = Opaque(sum);
    FromTheTop<kWords>([&](int j) CURVESUM_LAMBDA {
      const int i = k - j;
      if (i >= 0 && i < j) sum ^= ProductOfWords(i % kPerLimb, add(a, i, j), add(b, i, j));
    });
    product.column[k] = Opaque(sum);
  });
  return product;
}

// The same for one pair of factors, with a third of the instructions for the multiplier. Write
// a = e + o z^64, where e has the even words and o the odd ones. Karatsuba's three products, of the
// e, of the o and of the e + o, then run in three quarters of a vector.
template <int kWords, class V, class I = Isa>
CURVESUM_INLINE Columns<kWords, V> ProductInThirds(const V* a, const V* b) {
  using Q = QuartersOf<I>;
  using Four = typename Q::Word;
  constexpr int kLimbs = (kWords + 1) / 2;
  constexpr uint64_t kAll = ~uint64_t{0};
  const auto thirds = [](const V* x, int i) CURVESUM_LAMBDA {
    const Four limb = Q::InEach(x[i]);
    const Four even = limb & Four{kAll, 0, 0, 0, kAll, 0, 0, 0};
    return 2 * i + 1 < kWords ? even ^ (Swapped(limb) & Four{0, 0, kAll, 0, kAll, 0, 0, 0}) : even;
  };
  Four x[kLimbs];
  Four y[kLimbs];
  FromTheTop<kLimbs>([&](int i) CURVESUM_LAMBDA {
    x[i] = thirds(a, i);
    y[i] = thirds(b, i);
  });
  const Columns<kLimbs, Four> parts = ProductOfLimbs<kLimbs, 1>(x, y);
  Columns<kWords, V> product;
  FromTheTop<2 * kWords - 1>([&](int k) CURVESUM_LAMBDA {
    const Four part = parts[k / 2];
    const V even = Q::template Quarter<0, V>(part);
    const V odd = Q::template Quarter<1, V>(parts[(k + 1) / 2 - 1]);
    product.column[k] =
        Opaque(k % 2 == 0 ? even ^ odd : even ^ odd ^ Q::template Quarter<2, V>(part));
  });
  return product;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_LIMB_POLYNOMIAL_H_
