#ifndef CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_
#define CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_

#include <cstdint>
#include <span>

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

// Raises the sum of the points in `sums` by that of weights[i] * points[i], and uses up `points`.
// The time depends on the weights. Requires one weight for each point.
void AddWeighted(PointArray& sums, PointArray& points, std::span<const Weight> weights);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_WEIGHTED_SUM_H_
