// For this project's front ends. It is not part of the public interface.

#ifndef CURVESUM_INVERT_PLANS_IN_USE_H_
#define CURVESUM_INVERT_PLANS_IN_USE_H_

#include <string>
#include <vector>

namespace curvesum {

// An inversion plan that is built in. docs/inversion.md explains the terms.
struct PlanInUse {
  struct Step {
    int a;
    int b;
    bool table;
  };

  int field;         // the m of GF(2^m)
  std::string use;   // as a plans file spells it
  std::string file;  // that the plan came from; empty for a default
  std::string cpu;   // that the plan was chosen for
  int block_bits;    // of its tables, or 0 for bit matrices
  int stored_maps;   // the number of its tables or matrices
  std::vector<Step> steps;
};

// The plans of the active back end, by field and use. Requires that BackendName() is OK.
std::vector<PlanInUse> PlansInUse();

}  // namespace curvesum

#endif  // CURVESUM_INVERT_PLANS_IN_USE_H_
