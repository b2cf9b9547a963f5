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

  // Whether the build made straight-line code of this plan.
  bool is_compiled() const { return program_.invert.on_pack != kernels_->interpret.on_pack; }

  // Makes it ignore that code, for a second opinion or a fair race with a plan that has none.
  void KeepToTheInterpreter() { program_.invert = kernels_->interpret; }

  // One pack. The stack is the caller's to wipe.
  void Invert(const uint64_t* in, uint64_t* out) const {
    program_.invert.on_pack(program_, in, out);
  }
  // The kernel `invert_batch`, after which its scratch and its stack are wiped.
  void InvertBatch(const uint64_t* in, uint64_t* out, size_t count) const;

 private:
  const InvertKernels* kernels_;
  int m_;
  int lanes_;
  Program program_ = {};
  MapMemory maps_;
};

// The form in which an Inverter stores the maps of a plan with that block size.
MapForm MapFormOf(const Field& field, int block_bits, PlanUse use);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_INVERTER_H_
