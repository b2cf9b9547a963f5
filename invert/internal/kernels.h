// What a back end exports for inversion.

#ifndef CURVESUM_INVERT_INTERNAL_KERNELS_H_
#define CURVESUM_INVERT_INTERNAL_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

inline constexpr size_t kMaxPlanSteps = 40;

// The most elements that share one inversion. Kernels keep their partial products on the stack.
inline constexpr size_t kMaxBatch = 1024;

// Appends value[base]^(2^squarings) * value[factor] to a list of values that starts with the input.
struct Instruction {
  const void* map;  // that does the squarings, or null
  uint16_t squarings;
  uint8_t base;
  uint8_t factor;
};

// A plan in the form that kernels run. The result is the square of the last value.
struct Program {
  Instruction steps[kMaxPlanSteps];
  size_t size;
  MapForm form;  // of the maps: the kernels' pack_form or, for one lane, a table
};

// Inputs may be any polynomials that fit the field's words, and outputs are fully reduced. Zero
// gives zero. `out` may be `in`. They run in constant time unless the program has tables.
struct InvertKernels {
  // One pack.
  void (*invert)(const Program& program, const uint64_t* in, uint64_t* out);
  // Any number of elements, each of whole words and one after another rather than in packs.
  void (*invert_batch)(const Program& program, const uint64_t* in, uint64_t* out, size_t count);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_KERNELS_H_
