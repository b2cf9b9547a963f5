#include "curvesum/curve/internal/weighted_sum.h"

#include <algorithm>
#include <bit>

#include "curvesum/curve/internal/secret_multiply.h"

namespace curvesum::internal {
namespace {

// Costs are in steps of the ladder, and fitted to timings of the avx512 back end.
bool LaddersAreFaster(const CurveSpec& spec, std::span<const uint64_t> weights) {
  constexpr int kLadderEndCost = 6;
  const int round_cost = 4 + spec.m / 12;  // of its two inversions
  if (std::ssize(weights) >= round_cost) return false;
  int ladders = round_cost / 2;  // Their results still have to be added.
  int rounds = 0;
  for (const uint64_t weight : weights) {
    const int bits = std::bit_width(weight);
    if (bits > 1) ladders += bits + kLadderEndCost;
    rounds = std::max(rounds, bits);
  }
  return ladders < rounds * round_cost;
}

void MultiplyEach(PointArray& points, std::span<const uint64_t> weights) {
  const PreparedCurve& curve = points.curve().WithWidth(Width::kSingle);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 1) continue;
    points.Set(i,
               MultiplyByLadder(curve, points.Get(i), {{weights[i]}}, std::bit_width(weights[i])));
  }
}

}  // namespace

// Double-and-add from the lowest bit, on all the points at once. A point leaves the array when its
// weight has no more bits, so that a few large weights do not slow the many small ones. Once too
// few are left to share the inversions of a round, each takes a ladder of its own.
void WeightedAdder::Add(PointArray& sums, PointArray& points, std::span<const Weight> weights) {
  CURVESUM_CHECK(weights.size() == points.size());
  bits_.resize(weights.size());
  uint64_t* bits = bits_.data();
  bool all_units = true;
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i].negative) points.Negate(i);
    bits[i] = weights[i].magnitude;
    all_units &= bits[i] == 1;
  }
  if (all_units) return sums.Add(points);

  // Every allocation comes before the first change to `sums`.
  sums.Reserve(points.size());
  points.Reserve(points.size());
  odd_.Resize(points.size());
  while (points.size() > 0) {
    if (LaddersAreFaster(points.curve().spec(), {bits, points.size()})) {
      MultiplyEach(points, {bits, points.size()});
      return sums.Add(points);
    }
    odd_.Resize(points.size());
    size_t odd_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < points.size(); ++i) {
      if (bits[i] % 2 == 1) odd_.CopyPoint(odd_count++, points, i);
      if (bits[i] <= 1) continue;
      bits[kept] = bits[i] / 2;
      points.CopyPoint(kept++, points, i);
    }
    odd_.Resize(odd_count);
    sums.Add(odd_);
    points.Resize(kept);
    points.Add(points);
  }
}

}  // namespace curvesum::internal
