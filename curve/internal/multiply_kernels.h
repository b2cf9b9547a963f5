// What a back end exports for scalar multiplication.

#ifndef CURVESUM_CURVE_INTERNAL_MULTIPLY_KERNELS_H_
#define CURVESUM_CURVE_INTERNAL_MULTIPLY_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/curve/internal/kernels.h"

namespace curvesum::internal {

// A point of the prime-order subgroup, other than the identity, as x and lambda = x + y/x.
struct LambdaAffine {
  Words x, lambda;
};

// A point of the subgroup as (x z, lambda z, z). Any with z = 0 is the identity.
struct LambdaPoint {
  Words x, lambda, z;
};

// The most points that `normalize` takes. Its scratch is on the stack: 18 KiB for GF(2^571).
inline constexpr size_t kMaxNormalized = 64;

// The bits of a digit of the comb, and the multiples that it stores for each digit.
inline constexpr int kCombBits = 5;
inline constexpr size_t kCombEntries = size_t{1} << (kCombBits - 1);

// What halving needs of the base field.
struct HalvingConstants {
  // A table for `apply_table`, from FieldKernels, or on gls254 a matrix in the array_form.
  const void* half_trace;
  MapForm form;
  void (*apply_table)(MapForm form, const void* table, uint64_t* a);
  Words sqrt_z;
};

// The most points that `split_multiply` takes, and the words of working memory for a pack of them.
inline constexpr size_t kMaxSplitBatch = 256;
inline constexpr size_t kSplitScalarWords = 4;
constexpr size_t SplitWorkWords(size_t lanes) {
  return lanes == 1 ? 0 : 7 * 8 * lanes + DivisionScratchWords(3, 127, lanes);
}

// Affine points have (0, 0) for the identity, and are canonical as results.
struct MultiplyKernels {
  // These three run in constant time, and leave secrets on the stack.
  // Multiplies a pack of any points of the curve by the low `bits` bits of a pack of scalars.
  void (*ladder)(const CurveConstants& curve, const uint64_t* k, int bits, uint64_t* point);
  // Only on gls254: multiplies points of the subgroup by scalars that split_scalar.h has prepared
  // for this width. `work` is aligned to a cache line.
  void (*split_multiply)(const CurveConstants& curve, const uint64_t* scalars, size_t packs,
                         uint64_t* points, uint64_t* work);

  // All that follow are null unless the width is kSingle.
  // Sums one signed entry from each of `rows` >= 2 rows. A row is kCombEntries points, each the
  // words of x and then of lambda. A digit is twice the index of an entry, plus 1 to negate it.
  // Only the last addition may meet equal or opposite points.
  void (*comb)(const CurveConstants& curve, const uint64_t* table, const uint8_t* digits,
               size_t rows, Words& x, Words& y);

  // The rest are for public points.

  bool (*is_identity)(const LambdaPoint& point);
  void (*lift)(const Words& x, const Words& y, LambdaPoint& point);
  void (*lower)(const Program& inversion, const LambdaPoint& point, Words& x, Words& y);
  // Requires 1 to kMaxNormalized points, none of them the identity.
  void (*normalize)(const Program& inversion, const LambdaPoint* points, size_t count,
                    LambdaAffine* out);

  void (*add)(const CurveConstants& curve, LambdaPoint& sum, const LambdaPoint& term, bool negate);
  void (*add_affine)(const CurveConstants& curve, LambdaPoint& sum, const LambdaAffine& term,
                     bool negate);
  // Each of these is applied `times` times.
  void (*twice)(const CurveConstants& curve, LambdaPoint& point, int times);
  void (*frobenius)(LambdaPoint& point, int times);
  // Requires Tr(a) = 1.
  void (*halve)(const CurveConstants& curve, const HalvingConstants& constants, LambdaAffine& point,
                int times);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_MULTIPLY_KERNELS_H_
