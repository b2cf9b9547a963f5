#ifndef CURVESUM_CURVE_INTERNAL_SCALAR_H_
#define CURVESUM_CURVE_INTERNAL_SCALAR_H_

#include <cstdint>
#include <string_view>

#include "curvesum/curve/internal/curves.h"

namespace curvesum::internal {

// An integer below the order of a curve, lowest word first.
using Scalar = Words;

// The `count` <= 32 bits of k from bit `first` on, with zeros past its end.
inline uint64_t BitsAt(const Scalar& k, int first, int count) {
  const int i = first / 64;
  const uint64_t low = i < kMaxWords ? k.word[i] : 0;
  const uint64_t high = i + 1 < kMaxWords ? k.word[i + 1] : 0;
  return (low >> first % 64 | high << 1 << (63 - first % 64)) & ((uint64_t{1} << count) - 1);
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

  // From big-endian bytes of any length.
  Scalar Reduce(std::string_view bytes) const;
  Scalar Add(const Scalar& a, const Scalar& b) const;
  Scalar Multiply(const Scalar& a, const Scalar& b) const;
  Scalar PowerOfTwo(int exponent) const;
  // n - a, and so n for zero.
  Words Complement(const Scalar& a) const;

 private:
  explicit ScalarRing(const CurveSpec& spec);

  // Requires a < 2n.
  Scalar ReduceOnce(const Words& a) const;
  // a b / R, for R = 2^(64 words_). `a` may be anything below R.
  Scalar MontgomeryProduct(const Words& a, const Scalar& b) const;

  Words order_;
  int bits_;
  int words_;
  uint64_t minus_inverse_;  // -1/n modulo 2^64
  Scalar r_, r_squared_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SCALAR_H_
