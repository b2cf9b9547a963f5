// Secrets reach the stack as locals and as spilled registers, which no code can name. So a whole
// region is overwritten once the work has returned.

#ifndef CURVESUM_FIELD_INTERNAL_WIPE_STACK_H_
#define CURVESUM_FIELD_INTERNAL_WIPE_STACK_H_

#include <cstddef>

#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

// The stack that `packs` packs take in a kernel, for elements of `words` words. One lane takes the
// room of two.
constexpr size_t StackBytesOfPacks(size_t packs, size_t words, size_t lanes) {
  return packs * words * (lanes == 1 ? 2 : lanes) * sizeof(uint64_t);
}

// A bound on the packs in the frames of a batch kernel and of all that it calls, apart from the
// values of its inversion plan.
inline constexpr size_t kKernelFramePacks = 40;

// Returns work(), after overwriting the `bytes` of stack in which it ran. tests/constant_time shows
// whether that is enough.
template <class Work>
auto WipingStack(size_t bytes, Work work) {
  // The wiper cannot overwrite the padding in its own frame, so the work starts below that.
  static constexpr size_t kGap = 128;
  struct Wiper {
    size_t bytes;
    __attribute__((noinline)) static void WipeBelowCaller(size_t bytes) {
      Wipe(__builtin_alloca(bytes), bytes);
    }
    __attribute__((always_inline)) ~Wiper() { WipeBelowCaller(bytes); }
  } const wiper = {bytes + kGap};
  return [&]() __attribute__((noinline)) {
    char gap[kGap];
    asm volatile("" : : "r"(gap));  // It escapes, which also rules out a tail call.
    return [&]() __attribute__((noinline)) { return work(); }();
  }();
}

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_WIPE_STACK_H_
