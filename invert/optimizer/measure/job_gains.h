// Says what tuning gains for the jobs that users run.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_JOB_GAINS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_JOB_GAINS_H_

#include <span>
#include <string>

#include "curvesum/invert/optimizer/measure/contest.h"

namespace curvesum::optimizer {

// A few lines on the time that the outcomes save over the default plans, and on the fastest back
// end for digests. The keys are those of one back end, with every use of each field, and each has
// an outcome. It times batches, hash-to-curve and digests for about as long as `options` says.
std::string DescribeJobGains(std::span<const internal::PlanKey> keys,
                             std::span<const Outcome> outcomes, const TimingOptions& options);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_JOB_GAINS_H_
