// Scalar multiplication in constant time. Results are canonical. Curves have Width::kSingle, other
// than that of a PointArray.

#ifndef CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_
#define CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/point_array.h"
#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/curve/internal/scalar.h"

namespace curvesum::internal {

// Multiplies any point of the curve, in or outside the subgroup, by the low `bits` bits of k.
AffinePoint MultiplyByLadder(const PreparedCurve& curve, const AffinePoint& point, const Words& k,
                             int bits);

// Multiplies a point of the subgroup, by the fastest method.
AffinePoint MultiplySecretly(const PreparedCurve& curve, const AffinePoint& point,
                             const ScalarWords& k);

// The same for arrays of points, of either width. It keeps its memory between them, and wipes it at
// the end.
class BatchMultiplier {
 public:
  static constexpr size_t kBatchSize = kMaxSplitBatch;

  // Its batches have at most `points` points, and at most kBatchSize.
  BatchMultiplier(const PreparedCurve& curve, size_t points);

  // The scalar of point i in all later batches, or of all the points.
  void SetScalar(size_t i, const ScalarWords& k);
  void SetAllScalars(const ScalarWords& k);
  void Multiply(PointArray& points);

  // The stack to wipe after these.
  size_t StackBytes() const;

 private:
  Words Prepare(const ScalarWords& k) const;
  void Store(size_t i, const Words& prepared);

  Scratch<kMaxLanes * kSplitScalarWords> scalars_{/*secret=*/true};
  Scratch<1> work_{/*secret=*/true};
  const PreparedCurve* curve_;
  size_t capacity_;  // in whole packs
};

// The multiples of one point G, with no doubling: row i of a table holds d 2^(wi) G for the odd d
// below 2^w, and each row gives one term.
//
// An odd k can be written in odd digits, and an even k is -(n - k). The sum of the terms before row
// i is below 2^(wi) in size and the next term is not, so the two can be equal or opposite modulo n
// only in the last row.
class Comb {
 public:
  // Requires a point of the subgroup other than the identity.
  Comb(const PreparedCurve& curve, const AffinePoint& point);

  AffinePoint Multiply(const ScalarWords& k) const;

 private:
  const PreparedCurve* curve_;
  int rows_;
  std::vector<uint64_t> table_;
};

// The stack to wipe after the functions above and those of ScalarRing. The deepest chain of calls,
// which ends in an inversion in GF(2^571), takes about half of this.
inline constexpr size_t kMultiplyStackBytes = size_t{24} << 10;
// A closer bound for one curve, where the difference is a noticeable part of a multiplication.
constexpr size_t MultiplyStackBytes(const CurveSpec& spec) {
  return spec.quadratic() ? size_t{16} << 10 : kMultiplyStackBytes;
}

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_SECRET_MULTIPLY_H_
