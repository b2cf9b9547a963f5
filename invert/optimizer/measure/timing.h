// Times jobs. The main one is the interpreter of plans, on inputs that are uniform and each depend
// on the last result.
//
// A shared machine is slowed for seconds at a time. So timing goes in rounds, each of which takes
// one short, warm sample of everything, and a group keeps the rounds in which it was least
// disturbed. Pass all that there is to time in one call: that spreads every group over all the
// time.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_TIMING_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_TIMING_H_

#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/invert/internal/kernels.h"
#include "curvesum/invert/internal/plan.h"
#include "curvesum/invert/optimizer/measure/statistics.h"
#include "curvesum/invert/plans/plan_key.h"

namespace curvesum::optimizer {

// Of one run, which for kLanes is a whole pack.
struct Timing {
  Estimate nanoseconds;
  // Within a group, those at one index are from the same round, as EstimateRatio needs.
  std::vector<double> samples;
};

struct TimingOptions {
  // For all the groups together. It takes longer if that is too few rounds for an interval.
  double seconds = 5;
  // If set, it is told between rounds what share of the work is done.
  std::function<void(double)> progress = nullptr;
};

struct Job {
  std::function<void(int repeats)> run;
  // Memory that is read before each sample, to bring it into the cache.
  std::set<const void*> maps = {};
  size_t map_bytes = 0;  // of each
};

// The time of one repeat of each job. The jobs of a group are to be compared with each other.
std::vector<std::vector<Timing>> TimeJobs(std::span<const std::vector<Job>> groups,
                                          const TimingOptions& options);

// Plans that are to be compared with each other.
struct PlanGroup {
  internal::PlanKey key;
  std::vector<internal::Plan> plans;
};

// The time of each plan of each group. All their tables are in memory at once. Fails on an invalid
// plan, and on a back end or field that this machine or build lacks.
absl::StatusOr<std::vector<std::vector<Timing>>> TimePlans(std::span<const PlanGroup> groups,
                                                           const TimingOptions& options = {});

// Programs need not be valid chains, but their maps must be in a form that suits the key.
struct ProgramGroup {
  internal::PlanKey key;
  std::vector<internal::Program> programs;
};

// Requires keys that CheckRunnable accepts.
std::vector<std::vector<Timing>> TimePrograms(std::span<const ProgramGroup> groups,
                                              const TimingOptions& options);

// Fails unless this machine and build have the key's back end and field.
absl::Status CheckRunnable(const internal::PlanKey& key);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_TIMING_H_
