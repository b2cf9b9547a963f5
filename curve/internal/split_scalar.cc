#include "curvesum/curve/internal/split_scalar.h"

#include "curvesum/curve/internal/wrapping_integer.h"

namespace curvesum::internal {
namespace {

// The order is e^2 + f^2, and e + f i is zero modulo it. e is odd and f is even.
constexpr Words kE = {{0x9c668c30c05a9969, 0x4000000000000000}};
constexpr Words kF = {{0x639973cf3fa56696, 0x3fffffffffffffff}};
// 2^260 (e + f) / n and 2^260 (e - f) / n.
constexpr Words kScaledSum = {{0xffffffffffffff02, 0xffffffffffffffff, 0x000000000000003f}};
constexpr Words kScaledDifference = {{0x668c30c05a996980, 0x000000000000009c}};

// An integer with the given lowest bit, within 1.02 of k c / 2^260.
WrappingInteger Quotient(const ScalarWords& k, const Words& c, uint64_t parity) {
  const Words top = {
      {k.word[1] >> 56 | k.word[2] << 8, k.word[2] >> 56 | k.word[3] << 8, k.word[3] >> 56}};
  const WrappingInteger floor = WrappingInteger(top) * WrappingInteger(c) >> 60 >> 60 >> 20;
  return floor + static_cast<int64_t>((floor.low_word() ^ parity) & 1);
}

void Store(const WrappingInteger& odd, uint64_t* out) {
  const WrappingInteger half = odd >> 1;
  out[0] = half.low_word();
  out[1] = (half >> 32 >> 32).low_word() ^ uint64_t { 1 } << 63;
}

}  // namespace

// Subtracts (p + q i)(e + f i) from k (1 + i), for a p + q i near their quotient. What is left has
// parts below 1.02 (e + f), and e + f is 2^127 - 1. The parities of p and q make both parts odd.
SplitScalar Split(const ScalarWords& k, Width width) {
  if (width == Width::kLanes) {
    return Split(ScalarRing::For(Curves()[0]).Multiply(k, {{0, uint64_t{1} << 62}}),
                 Width::kSingle);
  }
  const WrappingInteger e(kE);
  const WrappingInteger f(kF);
  const WrappingInteger p = Quotient(k, kScaledSum, ~k.word[0]);
  const WrappingInteger q = Quotient(k, kScaledDifference, ~k.word[0]);
  SplitScalar halves;
  Store(WrappingInteger(k) + q * f + p * e * -1, halves.data());
  Store(WrappingInteger(k) + (q * e + p * f) * -1, &halves[2]);
  return halves;
}

}  // namespace curvesum::internal
