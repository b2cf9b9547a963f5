// The loop of the constant-time comb. secret_multiply.h has the method.

#ifndef CURVESUM_CURVE_INTERNAL_COMB_H_
#define CURVESUM_CURVE_INTERNAL_COMB_H_

#include "curvesum/curve/internal/lambda.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// The entry of a comb's row that a digit names. It reads every entry, to hide which one that is.
template <class F>
CURVESUM_NOINLINE Projective<F> ScanRow(const uint64_t* row, uint64_t digit) {
  Vector128 entry[F::kWords] = {};
  Vector128 distance = Vector128{} + digit / 2;
  CURVESUM_KEEP_LOOP
  for (size_t j = 0; j < kCombEntries; ++j, distance -= 1) {
    const Vector128 mask = MaskOfZero(distance);
    CURVESUM_UNROLL
    for (int i = 0; i < F::kWords; ++i, row += 2) entry[i] |= mask & LoadUnaligned<Vector128>(row);
  }
  uint64_t words[2 * F::kWords];
  __builtin_memcpy(words, entry, sizeof words);
  return {F::Load(words), AddBit(F::Load(words + F::kWords), F::Pack::Broadcast(digit)), F::One()};
}

// MultiplyKernels::comb.
template <class F>
void SumOfRows(const CurveConstants& curve, const uint64_t* table, const uint8_t* digits,
               size_t rows, Words& x, Words& y) {
  const auto entry = [&](size_t i) CURVESUM_LAMBDA {
    return ScanRow<F>(table + i * kCombEntries * 2 * F::kWords, digits[i]);
  };
  Projective<F> sum = entry(0);
  for (size_t i = 1; i < rows - 1; ++i) sum = IncompleteSum(sum, entry(i), AffineTerms::kSecond);
  const Projective<F> last = IncompleteSum(sum, entry(rows - 1), AffineTerms::kSecond);
  const Projective<F> twice = Twice(curve, sum);
  const typename F::Word equal = IsZero(last.x);
  sum = {Select(equal, twice.x, last.x), Select(equal, twice.l, last.l),
         Select(equal, twice.z, last.z)};
  StoreAffine(*curve.inversion, sum, x, y);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_COMB_H_
