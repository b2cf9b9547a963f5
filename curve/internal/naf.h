// Scalars as sparse lists of signed digits. In a width-w non-adjacent form (NAF) the digits are odd
// and below 2^(w-1) in size, and any two are at least w places apart: one in w + 1 on average.

#ifndef CURVESUM_CURVE_INTERNAL_NAF_H_
#define CURVESUM_CURVE_INTERNAL_NAF_H_

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

inline constexpr int kMinNafWidth = 2;
inline constexpr int kMaxNafWidth = 8;

struct Digit {
  int16_t place;
  int16_t value;

  // The digit at `place` of a number whose bits from there on are the odd `bits`.
  static Digit Of(int place, uint64_t bits, int width) {
    const int64_t value = static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
    return {static_cast<int16_t>(place), static_cast<int16_t>(value)};
  }
  // The index of its absolute value in the list 1, 3, 5, ...
  int index() const { return std::abs(value) / 2; }
  bool negative() const { return value < 0; }
};

// The number of positive digits.
constexpr int DigitCount(int width) { return 1 << (width - 2); }

// A step in making the multiples of a point by the positive digits, which are named by index:
// target = radix * shifted + added, with either term negated.
struct DigitStep {
  int target, shifted, added;
  bool negate_shifted, negate_added;
};

// The digits of k in radix 2, lowest first. k has at most `bits` bits, and no place is above that.
std::vector<Digit> Naf(const ScalarWords& k, int bits, int width);

// The steps that lead from the digit 1 to all the others.
std::vector<DigitStep> NafSteps(int width);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_NAF_H_
