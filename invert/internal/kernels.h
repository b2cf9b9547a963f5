// What a back end exports for inversion.

#ifndef CURVESUM_INVERT_INTERNAL_KERNELS_H_
#define CURVESUM_INVERT_INTERNAL_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

// What a plan is for. Each has its own costs, and so its own best plan.
enum class PlanUse : uint8_t {
  kConstantTime,  // one element
  kVariableTime,  // one element; the only use that may look up in tables
  kLanes,         // a pack of elements, in constant time
};
inline constexpr int kPlanUseCount = 3;

inline constexpr size_t kMaxPlanSteps = 40;

// The most elements that share one inversion.
inline constexpr size_t kMaxBatch = 1024;

// The words of scratch that `packs` packs over GF(2^m) need to share an inversion: a divisor and a
// partial product for each. One lane takes the room of two. Scratch is aligned to a cache line,
// overlaps no other argument, and is left holding secrets.
constexpr size_t DivisionScratchWords(size_t packs, int m, size_t lanes) {
  return packs * 2 * WordsOf(m) * (lanes == 1 ? 2 : lanes);
}

// The same for InvertKernels::invert_batch on `count` elements, which also keeps a mask of the
// zeros in each pack.
constexpr size_t InvertBatchScratchWords(size_t count, int m, size_t lanes) {
  const size_t packs = ((count < kMaxBatch ? count : kMaxBatch) + lanes - 1) / lanes;
  return DivisionScratchWords(packs, m, lanes) + packs * (lanes == 1 ? 2 : lanes);
}

// Appends value[base]^(2^squarings) * value[factor] to a list of values that starts with the input.
struct Instruction {
  const void* map;  // that does the squarings, or null
  uint16_t squarings;
  uint8_t base;
  uint8_t factor;
};

struct Program;

// Code that runs a program.
struct Routine {
  void (*on_pack)(const Program& program, const uint64_t* in, uint64_t* out);
  // Only for one lane. The element comes and goes as in FieldKernels::multiply_one, since the trips
  // through memory would add up to a tenth.
  LowWords(CURVESUM_RETURNS_VECTORS* in_registers)(TwoWords a0, TwoWords a1, TwoWords a2,
                                                   TwoWords a3, TwoWords a4, const Program& program,
                                                   TwoWords* out);
};

// A plan in the form that kernels run. The result is the square of the last value.
struct Program {
  // InvertKernels::interpret, or the straight-line code for these very steps.
  Routine invert;
  Instruction steps[kMaxPlanSteps];
  size_t size;
  MapForm form;  // of the maps: the kernels' power_form or, for one lane, a table
};

// The code that the build made from one plan, which that plan's program may run.
struct StraightLine {
  const char* plan;  // as SignatureOf writes it
  Routine invert;
};

// Inputs may be any polynomials that fit the field's words, and outputs are fully reduced. Zero
// gives zero. `out` may be `in`. They run in constant time unless the program has tables.
struct InvertKernels {
  // One pack, by any program.
  Routine interpret;
  // The same for the built-in plans. There is one for each of this width's uses and each vendor.
  StraightLine straight_lines[4];
  // Any number of elements, each of whole words and one after another rather than in packs.
  // `scratch` has InvertBatchScratchWords.
  void (*invert_batch)(const Program& program, const uint64_t* in, uint64_t* out, size_t count,
                       uint64_t* scratch);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_KERNELS_H_
