// What the steps of an inversion cost on one machine, in any one unit of time.
//
// The model is that of section 6 of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii
// inversion". A step costs one multiplication, and either b squarings or one look-up. Tables
// compete for the cache, so the cost of a look-up depends on how many the plan has.
//
// The paper adds these costs up. But a CPU overlaps work that does not wait for other work, so here
// only the critical path is paid in full, and the rest at the price of its throughput.

#ifndef CURVESUM_INVERT_OPTIMIZER_COST_MODEL_H_
#define CURVESUM_INVERT_OPTIMIZER_COST_MODEL_H_

#include <cstddef>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/invert/internal/plan.h"

namespace curvesum::optimizer {

inline constexpr double kMaxCost = 1e12;
inline constexpr size_t kMaxTableBytes = size_t{1} << 40;
inline constexpr size_t kMaxTables = 16;

// One way to store the multi-squarings of a plan.
struct TableKind {
  int block_bits = 0;  // as in Plan, so 0 means bit matrices
  size_t bytes = 0;    // of one table
  // [n - 1] is the cost of one look-up in a plan with n tables. No plan has more than are listed.
  std::vector<double> lookup_costs;
  // The share of the work beside the critical path that takes no time, from 0 to 1.
  double overlap = 0;

  friend bool operator==(const TableKind&, const TableKind&) = default;
};

struct CostModel {
  double multiply = 0;
  double square = 0;
  std::vector<TableKind> tables;

  friend bool operator==(const CostModel&, const CostModel&) = default;
};

// Fails, naming the cause, unless every cost is above 0 and at most kMaxCost, and each kind has a
// block size of its own that a Plan allows, 1 to kMaxTableBytes bytes, and at most kMaxTables
// look-up costs, which never fall, and an overlap from 0 to 1.
absl::Status ValidateCostModel(const CostModel& costs);

struct Candidate {
  internal::Plan plan;
  // The predicted time. It leaves out the final squaring, and any price of memory.
  double cost = 0;
  size_t bytes = 0;  // of all its tables
};

// The time of work that takes `total` in all, of which `critical` lies on its longest path.
inline double Overlapped(double total, double critical, double overlap) {
  return total - overlap * (total - critical);
}

// Prices `plan`. Fails if it has tables of a kind, or in a number, that `costs` does not list.
absl::StatusOr<Candidate> Predict(const internal::Plan& plan, const CostModel& costs);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_COST_MODEL_H_
