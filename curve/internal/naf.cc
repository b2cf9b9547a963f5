#include "curvesum/curve/internal/naf.h"

#include <bit>

namespace curvesum::internal {

std::vector<Digit> Naf(const ScalarWords& k, int bits, int width) {
  constexpr int kAhead = 32;
  std::vector<Digit> digits;
  digits.reserve(bits / width + 1);
  // What is left to write is (k >> place) + carry.
  uint64_t carry = 0;
  for (int place = 0; place <= bits;) {
    const uint64_t ahead = BitsAt(k, place, kAhead) + carry;
    const int zeros = std::countr_zero(ahead);
    if (zeros > kAhead - width) {
      place += kAhead - width;
      continue;
    }
    digits.push_back(Digit::Of(place + zeros, ahead >> zeros, width));
    carry = digits.back().negative();
    place += zeros + width;
  }
  return digits;
}

std::vector<DigitStep> NafSteps(int width) {
  std::vector<DigitStep> steps;
  for (int i = 1; i < DigitCount(width); ++i) steps.push_back({i, 0, i - 1, false, false});
  return steps;
}

}  // namespace curvesum::internal
