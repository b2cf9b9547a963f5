// The methods of Fong, Hankerson, Lopez and Menezes, "Field inversion and point halving revisited",
// which need no carry-less multiplier. They are baselines and cross-checks, and not constant-time.

#ifndef CURVESUM_BENCH_INVERT_EUCLID_H_
#define CURVESUM_BENCH_INVERT_EUCLID_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "curvesum/field/internal/fields.h"

namespace curvesum::bench {

// Inputs are reduced, and a divisor is not zero.
template <int kM>
class Euclid {
 public:
  using Words = internal::Words;

  // The left-to-right comb with a window of four bits (algorithm 2.1).
  static Words CombMultiply(const Words& a, const Words& b) {
    Polynomial<kN + 1> multiples[16] = {};
    for (int u = 1; u < 16; ++u) {
      multiples[u] = multiples[u & (u - 1)];
      AddShifted(multiples[u], From<kN>(b), std::countr_zero(static_cast<unsigned>(u)));
    }
    Polynomial<2 * kN> product = {};
    for (int bit = 60; bit >= 0; bit -= 4) {
      ShiftUp(product, 4);
      for (int j = 0; j < kN; ++j) AddShifted(product, multiples[a.word[j] >> bit & 15], 64 * j);
    }
    return Reduce(product);
  }

  // The extended Euclidean algorithm (3.1), which clears u and v from the top.
  static Words InvertExtended(const Words& a) { return To(Extended<kN>(a, {{1}})); }

  // The same with b in place of 1, whose cofactors then grow to twice the length (section 3.2).
  static Words DivideExtended(const Words& b, const Words& a) {
    return Reduce(Extended<2 * kN>(a, b));
  }

  // The binary algorithm (3.2), which clears them from the bottom and divides for the same price.
  static Words DivideBinary(const Words& b, const Words& a) {
    return To(Binary(a, b, [](auto& g1, auto& /*g2*/, int zeros) { DivideByZ(g1, zeros); }));
  }
  static Words InvertBinary(const Words& a) { return DivideBinary({{1}}, a); }

  // The almost inverse algorithm (3.3), which finds z^k / a and divides by z^k at the end.
  static Words InvertAlmost(const Words& a) {
    int k = 0;
    Polynomial<kN + 1> g = Binary(a, {{1}}, [&k](auto& /*g1*/, auto& g2, int zeros) {
      ShiftUp(g2, zeros);
      k += zeros;
    });
    DivideByZ(g, k);
    return To(g);
  }

 private:
  static constexpr int kN = internal::WordsOf(kM);
  static constexpr internal::FieldSpec kField = internal::kFields[internal::FieldIndex(kM)];

  template <size_t kSize>
  using Polynomial = std::array<uint64_t, kSize>;

  template <size_t kSize>
  static Polynomial<kSize> From(const Words& value) {
    Polynomial<kSize> p = {};
    std::copy_n(value.word, kN, p.begin());
    return p;
  }

  template <size_t kSize>
  static Words To(const Polynomial<kSize>& p) {
    Words value;
    std::copy_n(p.begin(), kN, value.word);
    return value;
  }

  // p += q z^shift, as far as it fits.
  template <size_t kSize, size_t kOther>
  static void AddShifted(Polynomial<kSize>& p, const Polynomial<kOther>& q, int shift) {
    uint64_t carry = 0;
    for (size_t i = 0, at = shift / 64; i <= kOther && at < kSize; ++i, ++at) {
      const uint64_t word = i < kOther ? q[i] : 0;
      p[at] ^= word << shift % 64 | carry;
      carry = word >> 1 >> (63 - shift % 64);
    }
  }

  // p += word f z^shift, for the modulus f.
  template <size_t kSize>
  static void AddModulus(Polynomial<kSize>& p, uint64_t word, int shift) {
    AddShifted(p, Polynomial<1>{word}, shift + kM);
    for (int t = 0; t < kField.terms; ++t)
      AddShifted(p, Polynomial<1>{word}, shift + kField.tail[t]);
  }

  // These two shift by 1 to 63 bits.
  template <size_t kSize>
  static void ShiftUp(Polynomial<kSize>& p, int bits) {
    for (size_t i = kSize; i-- > 0;) p[i] = p[i] << bits | (i > 0 ? p[i - 1] >> (64 - bits) : 0);
  }
  template <size_t kSize>
  static void ShiftDown(Polynomial<kSize>& p, int bits) {
    for (size_t i = 0; i < kSize; ++i)
      p[i] = p[i] >> bits | (i + 1 < kSize ? p[i + 1] << (64 - bits) : 0);
  }

  // The degree of p, which is not zero, given that it is at most `bound`.
  static int Degree(const Polynomial<kN>& p, int bound) {
    int i = bound / 64;
    while (p[i] == 0) --i;
    return 64 * i + std::bit_width(p[i]) - 1;
  }

  static Words Reduce(Polynomial<2 * kN> p) {
    for (int i = 2 * kN - 1; i >= kN; --i) AddModulus(p, p[i], 64 * i - kM);
    AddModulus(p, p[kN - 1] >> kM % 64, 0);
    return To(p);
  }

  // g / z^k modulo f. Adding s f clears the low bits s of g, if f has no other term among them.
  static void DivideByZ(Polynomial<kN + 1>& g, int k) {
    constexpr int kStride = std::min(kField.tail[kField.terms - 2], 63);
    for (; k > 0; k -= kStride) {
      const int bits = std::min(k, kStride);
      AddModulus(g, g[0] & ((uint64_t{1} << bits) - 1), 0);
      ShiftDown(g, bits);
    }
  }

  // Both keep a g1 = b u and a g2 = b v modulo f, and end at u = 1.

  template <size_t kSize>
  static Polynomial<kSize> Extended(const Words& a, const Words& b) {
    Polynomial<kN> u = From<kN>(a);
    Polynomial<kN> v = {};
    AddModulus(v, 1, 0);
    Polynomial<kSize> g1 = From<kSize>(b);
    Polynomial<kSize> g2 = {};
    for (int u_degree = Degree(u, kM), v_degree = kM; u_degree > 0;
         u_degree = Degree(u, u_degree)) {
      if (u_degree < v_degree) {
        u.swap(v);
        g1.swap(g2);
        std::swap(u_degree, v_degree);
      }
      AddShifted(u, v, u_degree - v_degree);
      AddShifted(g1, g2, u_degree - v_degree);
    }
    return g1;
  }

  // follow(g1, g2, zeros) restores the invariant, up to a power of z, after u loses its low zeros.
  template <class Follow>
  static Polynomial<kN + 1> Binary(const Words& a, const Words& b, Follow follow) {
    Polynomial<kN> u = From<kN>(a);
    Polynomial<kN> v = {};
    AddModulus(v, 1, 0);
    Polynomial<kN + 1> g1 = From<kN + 1>(b);
    Polynomial<kN + 1> g2 = {};
    for (int u_degree = Degree(u, kM), v_degree = kM;; u_degree = Degree(u, u_degree)) {
      while (u[0] % 2 == 0) {
        const int zeros = std::min(std::countr_zero(u[0]), 63);
        ShiftDown(u, zeros);
        u_degree -= zeros;
        follow(g1, g2, zeros);
      }
      if (u_degree == 0) return g1;
      if (u_degree < v_degree) {
        u.swap(v);
        g1.swap(g2);
        std::swap(u_degree, v_degree);
      }
      AddShifted(u, v, 0);
      AddShifted(g1, g2, 0);
    }
  }
};

}  // namespace curvesum::bench

#endif  // CURVESUM_BENCH_INVERT_EUCLID_H_
