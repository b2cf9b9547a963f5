#ifndef CURVESUM_CURVE_INTERNAL_SCALAR_H_
#define CURVESUM_CURVE_INTERNAL_SCALAR_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "curvesum/curve/internal/curves.h"

namespace curvesum::internal {

// An integer below the order of a curve, lowest word first.
using ScalarWords = Words;

// The `count` <= 32 bits of k from bit `first` on, with zeros past its end.
inline uint64_t BitsAt(const ScalarWords& k, int first, int count) {
  const int i = first / 64;
  const uint64_t low = i < kMaxWords ? k.word[i] : 0;
  const uint64_t high = i + 1 < kMaxWords ? k.word[i + 1] : 0;
  return (low >> first % 64 | high << 1 << (63 - first % 64)) & ((uint64_t{1} << count) - 1);
}

// 1 for zero, and else 0, with no branch.
inline uint64_t IsZero(const Words& a) {
  uint64_t any = 0;
  for (const uint64_t word : a.word) any |= word;
  return (~any & (any - 1)) >> 63;
}

// The integers modulo the order n of a curve. No branch or address depends on a value, but values
// stay on the stack: see WipingStack.
class ScalarRing {
 public:
  // Made on first use and kept. `spec` is one of Curves().
  static const ScalarRing& For(const CurveSpec& spec);

  const Words& order() const { return order_; }
  // The length of n.
  int bits() const { return bits_; }
  int bytes() const { return (bits_ + 7) / 8; }

  // 1 if a < n, and else 0.
  uint64_t Contains(const Words& a) const;
  // From big-endian bytes of any length.
  ScalarWords Reduce(std::string_view bytes) const;
  ScalarWords Add(const ScalarWords& a, const ScalarWords& b) const;
  ScalarWords Multiply(const ScalarWords& a, const ScalarWords& b) const;
  ScalarWords Negate(const ScalarWords& a) const { return ReduceOnce(Complement(a)); }
  // Zero for zero.
  ScalarWords Invert(const ScalarWords& a) const;
  // In place, for three products each. A zero would make them all zero.
  void InvertAll(std::span<ScalarWords> values) const;
  ScalarWords PowerOfTwo(int exponent) const;
  // n - a, and so n for zero.
  Words Complement(const ScalarWords& a) const;

 private:
  explicit ScalarRing(const CurveSpec& spec);

  template <class Work>
  ScalarWords WithSize(Work work) const;
  // Requires a < 2n.
  ScalarWords ReduceOnce(const Words& a) const;
  // a b / R, for R = 2^(64 words_). `a` may be anything below R.
  ScalarWords MontgomeryProduct(const Words& a, const ScalarWords& b) const;

  Words order_;
  int bits_;
  int words_;
  uint64_t minus_inverse_;  // -1/n modulo 2^64
  ScalarWords r_, r_squared_;
};

// The stack to wipe after work on scalars alone.
inline constexpr size_t kScalarStackBytes = size_t{4} << 10;

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SCALAR_H_
