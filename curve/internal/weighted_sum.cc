#include "curvesum/curve/internal/weighted_sum.h"

namespace curvesum::internal {

// Double-and-add from the lowest bit, on all the points at once. A point leaves the array when its
// weight has no more bits, so that a few large weights do not slow the many small ones.
void AddWeighted(PointArray& sums, PointArray& points, std::span<const Weight> weights) {
  CURVESUM_CHECK(weights.size() == points.size());
  uint64_t bits[kMaxBatch] = {};
  bool all_units = true;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].negative) points.Negate(i);
    bits[i] = weights[i].magnitude;
    all_units &= bits[i] == 1;
  }
  if (all_units) return sums.Add(points);

  PointArray odd(points);
  while (points.size() > 0) {
    odd.Resize(points.size());
    size_t odd_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      if (bits[i] % 2 == 1) odd.CopyPoint(odd_count++, points, i);
      if (bits[i] <= 1) continue;
      bits[kept] = bits[i] / 2;
      points.CopyPoint(kept++, points, i);
    }
    odd.Resize(odd_count);
    sums.Add(odd);
    points.Resize(kept);
    points.Add(points);
  }
}

}  // namespace curvesum::internal
