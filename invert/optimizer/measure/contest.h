// Picks plans by timing them: the model only nominates.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_CONTEST_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_CONTEST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/optimizer/cost_model.h"
#include "curvesum/invert/optimizer/measure/timing.h"

namespace curvesum::optimizer {

// What a tuned plan is held against: the paper's Haswell plan (with bit matrices where tables are
// not allowed), the fastest of the ML plans, and the default plan.
enum Rival : uint8_t { kPaperRival, kMinimumLengthRival, kDefaultRival };
inline constexpr std::array<std::string_view, 3> kRivalNames = {"paper", "best ML", "default"};

struct Outcome {
  internal::Plan plan;
  size_t bytes = 0;  // of its maps
  Estimate nanoseconds;
  // Its time divided by that of each rival.
  std::array<Estimate, kRivalNames.size()> ratios;
  std::array<bool, kRivalNames.size()> over_max_bytes = {};  // of each rival
};

// The plans that compete for one key. Time entrants(), call Shortlist, time the entrants() that are
// left, and call Decide. The second timing is there because the least of many noisy times flatters
// its owner.
class Contest {
 public:
  // A rival with more than `max_bytes` of maps is timed, but cannot win.
  static absl::StatusOr<Contest> Create(const internal::PlanKey& key, CostModel costs,
                                        std::optional<size_t> max_bytes);

  // No plan is there twice.
  const PlanGroup& entrants() const { return entrants_; }

  // Keeps the fastest plan and the rivals.
  void Shortlist(std::span<const Timing> timings);

  // That plan wins, unless a rival is now faster beyond the confidence interval. But the default
  // stays unless the winner is faster than it beyond the interval.
  Outcome Decide(std::span<const Timing> timings) const;

 private:
  Contest() = default;

  // These return indices of entrants.
  size_t Enter(const internal::Plan& plan);
  size_t FastestOf(std::span<const size_t> indices, std::span<const Timing> timings) const;

  size_t BytesOf(size_t index) const;

  PlanGroup entrants_;
  size_t max_bytes_ = 0;
  std::vector<size_t> minimum_length_;
  std::array<size_t, kRivalNames.size()> rivals_ = {};
  size_t leader_ = 0;
};

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_CONTEST_H_
