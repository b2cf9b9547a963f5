#include "curvesum/invert/optimizer/measure/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace curvesum::optimizer {
namespace {

// The median lies below the sample of rank k (from 0) if at most k of the n fall below it, and that
// count is binomial with p = 1/2. Returns the greatest k for which the chance is within 0.5%.
size_t LowRank(size_t n) {
  double log_term = -static_cast<double>(n) * std::log(2.0);  // of C(n, k) / 2^n
  double tail = 0;
  for (size_t k = 0;; ++k) {
    tail += std::exp(log_term);
    if (tail > 0.005) return k == 0 ? 0 : k - 1;
    log_term += std::log(static_cast<double>(n - k) / static_cast<double>(k + 1));
  }
}

double Mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

Estimate EstimateMedian(std::vector<double> samples) {
  std::ranges::sort(samples);
  const size_t n = samples.size();
  const size_t k = LowRank(n);
  return {.median = std::midpoint(samples[(n - 1) / 2], samples[n / 2]),
          .low = samples[k],
          .high = samples[n - 1 - k]};
}

Estimate EstimateRatio(std::span<const double> a, std::span<const double> b) {
  std::vector<double> ratios(a.size());
  for (size_t i = 0; i < a.size(); ++i) ratios[i] = a[i] / b[i];
  return EstimateMedian(std::move(ratios));
}

Line FitLine(std::span<const double> x, std::span<const double> y) {
  const double mean_x = Mean(x);
  double covariance = 0;
  double variance = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    covariance += (x[i] - mean_x) * y[i];
    variance += (x[i] - mean_x) * (x[i] - mean_x);
  }
  const double slope = covariance / variance;
  return {.intercept = Mean(y) - slope * mean_x, .slope = slope};
}

}  // namespace curvesum::optimizer
