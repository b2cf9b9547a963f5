// Table 2 of Maitin-Shepard, "Optimal software-implemented Itoh-Tsujii inversion", as plans.

#ifndef CURVESUM_INVERT_OPTIMIZER_PAPER_PLANS_H_
#define CURVESUM_INVERT_OPTIMIZER_PAPER_PLANS_H_

#include <string_view>
#include <vector>

#include "curvesum/invert/internal/plan.h"

namespace curvesum::optimizer {

struct PaperPlan {
  int m = 0;
  // The models that chose the chain, as printed: "ML/ST/VT(H)". (W) is Westmere alone, and (H) is
  // Haswell alone.
  std::string_view label;
  // With 8-bit tables, if any. The paper gives only each b, so each a is recovered by search.
  internal::Plan plan;
};

// Every row, in the paper's order.
std::vector<PaperPlan> PaperPlans();

// The VT plan for Haswell. Requires one of the paper's eight fields.
internal::Plan PaperHaswellPlan(int m);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_PAPER_PLANS_H_
