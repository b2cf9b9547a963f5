// Polynomials over GF(2) of a fixed number of words, one in each lane of a pack.

#ifndef CURVESUM_FIELD_INTERNAL_POLYNOMIAL_H_
#define CURVESUM_FIELD_INTERNAL_POLYNOMIAL_H_

#include "curvesum/field/internal/pack.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// What the elements of every field have in common as strings of bits. `Self` derives from this.
// Nothing here branches on a value.
template <class Self, int kN, class P>
struct Bits {
  using Pack = P;
  using Word = typename P::Word;
  static constexpr int kWords = kN;
  // The words that a pack takes in memory.
  static constexpr size_t kStride = size_t{kN} * P::kLanes;

  Word word[kN];

  template <class Function>
  static CURVESUM_INLINE Self Generate(Function word_at) {
    Self r;
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) r.word[i] = word_at(i);
    return r;
  }

  static CURVESUM_INLINE Self Load(const uint64_t* from) {
    return Generate([&](int i) CURVESUM_LAMBDA { return P::Load(from + i * P::kLanes); });
  }
  CURVESUM_INLINE void Store(uint64_t* to) const {
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) P::Store(to + i * P::kLanes, word[i]);
  }
  // For code outside the kernels, which copies an element two words at a time. A load that spans
  // two stores would have to wait until they reach the cache.
  CURVESUM_INLINE void StoreForCaller(uint64_t* to) const {
    if constexpr (P::kLanes == 1) {
      CURVESUM_UNROLL
      for (int i = 0; i + 1 < kN; i += 2)
        StoreUnaligned(to + i, Opaque(Zip<uint64_t, 0>(word[i], word[i + 1])));
      if (kN % 2 == 1) P::Store(to + kN - 1, word[kN - 1]);
    } else {
      Store(to);
    }
  }
  // One element, in every lane.
  static CURVESUM_INLINE Self Broadcast(const Words& value) {
    return Generate([&](int i) CURVESUM_LAMBDA { return P::Broadcast(value.word[i]); });
  }
  static CURVESUM_INLINE Self Zero() {
    return Generate([](int) CURVESUM_LAMBDA { return Word{}; });
  }
  static CURVESUM_INLINE Self One() {
    return Generate([](int i) CURVESUM_LAMBDA { return P::Broadcast(i == 0 ? 1 : 0); });
  }

  friend CURVESUM_INLINE Self operator+(const Self& a, const Self& b) {
    return Generate([&](int i) CURVESUM_LAMBDA { return a.word[i] ^ b.word[i]; });
  }
  // `a` in the lanes of the mask, and zero in the others.
  friend CURVESUM_INLINE Self Keep(Word mask, const Self& a) {
    return Generate([&](int i) CURVESUM_LAMBDA { return mask & a.word[i]; });
  }
  // `a` in the lanes of the mask, and `b` in the others.
  friend CURVESUM_INLINE Self Select(Word mask, const Self& a, const Self& b) {
    return b + Keep(mask, a + b);
  }
  // Adds 1 in the lanes where bit 0 of `bits` is set.
  friend CURVESUM_INLINE Self AddBit(Self a, Word bits) {
    a.word[0] ^= bits & 1;
    return a;
  }
};

template <int kN, class P>
struct Polynomial : Bits<Polynomial<kN, P>, kN, P> {};

// The product of two polynomials of kN words, by Karatsuba's identity on every pair of words:
//
//   a[i] b[j] + a[j] b[i] = (a[i] + a[j]) (b[i] + b[j]) + a[i] b[i] + a[j] b[j]
//
// That takes kN (kN + 1) / 2 word products. Nested forms take fewer, but more additions and
// registers. The terms are kept apart, so that a sum of products is collected once.
template <int kN, class P>
struct KaratsubaTerms {
  using Product = typename P::Product;

  Product diagonal[kN];       // a[i] b[i]
  Product cross[2 * kN - 3];  // at i + j - 1, for i < j

  static CURVESUM_INLINE KaratsubaTerms Of(const typename P::Word* a, const typename P::Word* b) {
    KaratsubaTerms t;
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) t.diagonal[i] = P::Multiply(a[i], b[i]);
    CURVESUM_UNROLL
    for (int k = 1; k < 2 * kN - 2; ++k) {
      Product sum = {};
      CURVESUM_UNROLL
      for (int i = 0; i < kN; ++i) {
        const int j = k - i;
        if (i < j && j < kN) sum = sum ^ P::Multiply(a[i] ^ a[j], b[i] ^ b[j]);
      }
      t.cross[k - 1] = sum;
    }
    return t;
  }

  friend CURVESUM_INLINE KaratsubaTerms operator+(KaratsubaTerms a, const KaratsubaTerms& b) {
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) a.diagonal[i] = a.diagonal[i] ^ b.diagonal[i];
    CURVESUM_UNROLL
    for (int i = 0; i < 2 * kN - 3; ++i) a.cross[i] = a.cross[i] ^ b.cross[i];
    return a;
  }

  CURVESUM_INLINE Polynomial<2 * kN, P> Collect() const {
    Polynomial<2 * kN, P> r = Polynomial<2 * kN, P>::Zero();
    // Column k needs the diagonal terms i with 0 <= k - i < kN: a prefix of them, or a suffix.
    const auto add_column = [&](int k, const Product& diagonals) CURVESUM_LAMBDA {
      const bool has_cross = k > 0 && k < 2 * kN - 2;
      const auto [low, high] = P::Split(has_cross ? diagonals ^ cross[k - 1] : diagonals);
      r.word[k] ^= low;
      r.word[k + 1] ^= high;
    };
    Product prefix = {};
    Product suffix = {};
    CURVESUM_UNROLL
    for (int i = 0; i < kN; ++i) {
      prefix = prefix ^ diagonal[i];
      add_column(i, prefix);
      suffix = suffix ^ diagonal[kN - 1 - i];
      if (i < kN - 1) add_column(2 * kN - 2 - i, suffix);
    }
    return r;
  }
};

// For fewer words, its shuffles cost more than ProductInQuarters saves.
inline constexpr int kLeastWordsForQuarters = 7;

// The product of two polynomials in one lane, as four products of their halves side by side.
template <int kN, class P>
CURVESUM_INLINE Polynomial<2 * kN, P> ProductInQuarters(const Vector128* a, const Vector128* b) {
  using Q = QuartersOf<typename P::Isa>;
  constexpr int kHalf = (kN + 1) / 2;
  typename Q::Word x[kHalf];
  typename Q::Word y[kHalf];
  CURVESUM_UNROLL
  for (int i = 0; i < kHalf; ++i) {
    const auto high = [&](const Vector128* words) CURVESUM_LAMBDA {
      return kHalf + i < kN ? words[kHalf + i] : Vector128{};
    };
    x[i] = __builtin_shufflevector(a[i], high(a), 0, 1, 2, 3, 0, 1, 2, 3);
    y[i] = __builtin_shufflevector(b[i], high(b), 0, 0, 0, 0, 2, 2, 2, 2);
  }
  const Polynomial<2 * kHalf, Q> parts = KaratsubaTerms<kHalf, Q>::Of(x, y).Collect();
  auto product = Polynomial<2 * kN, P>::Zero();
  CURVESUM_UNROLL
  for (int i = 0; i < 2 * kHalf; ++i) {
    const typename Q::Word word = parts.word[i];
    product.word[i] ^= Q::template Quarter<0>(word);
    product.word[kHalf + i] ^= Q::template Quarter<1>(word);
    product.word[kHalf + i] ^= Q::template Quarter<2>(word);
    if (2 * kHalf + i < 2 * kN) product.word[2 * kHalf + i] ^= Q::template Quarter<3>(word);
  }
  return product;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_POLYNOMIAL_H_
