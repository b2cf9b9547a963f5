// Itoh-Tsujii inversion as data.
//
// Write x_a for x^(2^a - 1). Then x_a = (x_(a-b))^(2^b) x_b, so an addition chain that leads from 1
// to m - 1 gives x_(m-1), whose square is x^(2^m - 2) = 1/x. Zero gives zero.

#ifndef CURVESUM_INVERT_INTERNAL_PLAN_H_
#define CURVESUM_INVERT_INTERNAL_PLAN_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal {

// Makes x_a from x_(a-b) and x_b, which are x_1 or come from earlier steps.
struct PlanStep {
  int a = 0;
  int b = 0;
  // Whether a stored linear map does the b squarings at once.
  bool table = false;

  friend bool operator==(const PlanStep&, const PlanStep&) = default;
};

struct Plan {
  // The stored maps are tables with blocks of 4, 6, 8, 10 or 12 bits, or, for 0, bit matrices.
  int block_bits = 0;
  std::vector<PlanStep> steps;

  friend bool operator==(const Plan&, const Plan&) = default;
};

// Fails, naming the step, unless `plan` inverts in GF(2^m), in at most kMaxPlanSteps, by means that
// `use` allows. The values of a must increase.
absl::Status ValidatePlan(const Plan& plan, int m, PlanUse use);

// The distinct b of the steps that use a stored map, in increasing order.
std::vector<int> TablesOf(const Plan& plan);

// A short text that differs for different plans.
std::string SignatureOf(const Plan& plan);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_PLAN_H_
