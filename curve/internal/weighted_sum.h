#ifndef CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_
#define CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_

#include <cstdint>
#include <span>
#include <vector>

#include "curvesum/curve/internal/point_array.h"

namespace curvesum::internal {

// A signed integer that can also hold the negative of -2^63.
struct Weight {
  uint64_t magnitude = 1;
  bool negative = false;

  static Weight Of(int64_t value) {
    const auto bits = static_cast<uint64_t>(value);
    return {.magnitude = value < 0 ? 0 - bits : bits, .negative = value < 0};
  }
  Weight operator-() const { return {.magnitude = magnitude, .negative = !negative}; }
  friend bool operator==(const Weight&, const Weight&) = default;
};

// Adds multiples of points, and keeps its buffers from one batch to the next.
class WeightedAdder {
 public:
  // The arrays that Add takes must have this curve and timing.
  WeightedAdder(const PreparedCurve& curve, Timing timing) : odd_(curve, timing) {}

  // Raises the sum of the points in `sums` by that of weights[i] * points[i], and uses up `points`.
  // The time depends on the weights. Requires one weight for each point. If an allocation fails,
  // `sums` is unchanged.
  void Add(PointArray& sums, PointArray& points, std::span<const Weight> weights);

 private:
  PointArray odd_;              // the points whose weight has the current bit set
  std::vector<uint64_t> bits_;  // of each weight, from the current bit up
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_
