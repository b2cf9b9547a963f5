// Scalar multiplication in constant time. Curves have Width::kSingle, and results are canonical.

#ifndef CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_
#define CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// Multiplies any point of the curve, in or outside the subgroup, by the low `bits` bits of k.
AffinePoint MultiplyByLadder(const PreparedCurve& curve, const AffinePoint& point, const Words& k,
                             int bits);

// The multiples of one point G, with no doubling: row i of a table holds d 2^(wi) G for the odd d
// below 2^w, and each row gives one term.
//
// An odd k has a spelling in odd digits, and an even k is -(n - k). The sum of the terms before row
// i is below 2^(wi) in size and the next term is not, so the two can be equal or opposite modulo n
// only in the last row.
class Comb {
 public:
  // Requires a point of the subgroup other than the identity.
  Comb(const PreparedCurve& curve, const AffinePoint& point);

  AffinePoint Multiply(const Scalar& k) const;

 private:
  const PreparedCurve* curve_;
  int rows_;
  std::vector<uint64_t> table_;
};

// The stack to wipe after the functions above and those of ScalarRing. The deepest chain of calls,
// which ends in an inversion in GF(2^571), takes about half of this.
inline constexpr size_t kMultiplyStackBytes = size_t{24} << 10;

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_
