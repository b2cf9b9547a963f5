#ifndef CURVESUM_INVERT_INTERNAL_INVERTER_H_
#define CURVESUM_INVERT_INTERNAL_INVERTER_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/field.h"
#include "curvesum/field/internal/memory.h"
#include "curvesum/invert/internal/kernels.h"
#include "curvesum/invert/internal/plan.h"

namespace curvesum::internal {

// A plan with its tables built, ready to run on one back end.
class Inverter {
 public:
  // Requires a plan that ValidatePlan accepts for this field and use.
  Inverter(const Field& field, const Plan& plan, PlanUse use);

  // The inverter for the plan that is built in. It is made on first use and kept.
  static const Inverter& For(Backend backend, int m, PlanUse use);

  // The elements of a pack: one, unless the use is kLanes.
  int lanes() const { return lanes_; }
  const Program& program() const { return program_; }

  // These are the kernels of the same names.
  void Invert(const uint64_t* in, uint64_t* out) const { kernels_->invert(program_, in, out); }
  void InvertBatch(const uint64_t* in, uint64_t* out, size_t count) const {
    kernels_->invert_batch(program_, in, out, count);
  }

 private:
  const InvertKernels* kernels_;
  int lanes_;
  Program program_ = {};
  MapMemory maps_;
};

// The form in which an Inverter stores the maps of a plan with that block size.
MapForm MapFormOf(const Field& field, int block_bits, PlanUse use);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_INVERTER_H_
