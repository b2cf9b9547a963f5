#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_STATISTICS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_STATISTICS_H_

#include <cstddef>
#include <span>
#include <vector>

namespace curvesum::optimizer {

// A median and its 99% confidence interval.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

// The fewest samples whose range holds the median with 99% confidence: 2 / 2^8 < 0.01.
inline constexpr size_t kLeastSamples = 8;

// The interval lies between two order statistics, so it assumes no distribution. With fewer than
// kLeastSamples it is only their range. Requires at least one.
Estimate EstimateMedian(std::vector<double> samples);

// The median of a[i] / b[i], for samples that were taken in pairs.
Estimate EstimateRatio(std::span<const double> a, std::span<const double> b);

struct Line {
  double intercept = 0;
  double slope = 0;
};

// The least-squares line through the points (x[i], y[i]). Requires two different x.
Line FitLine(std::span<const double> x, std::span<const double> y);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_STATISTICS_H_
