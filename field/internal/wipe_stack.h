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

// Returns work(), after overwriting the `bytes` of stack in which it ran. tests/constant_time shows
// whether that is enough.
template <class Work>
auto WipingStack(size_t bytes, Work work) {
  struct Wiper {
    size_t bytes;
    __attribute__((noinline)) static void WipeBelowCaller(size_t bytes) {
      Wipe(__builtin_alloca(bytes), bytes);
    }
    __attribute__((always_inline)) ~Wiper() { WipeBelowCaller(bytes); }
  } const wiper = {bytes};
  return [&]() __attribute__((noinline)) { return work(); }();
}

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_WIPE_STACK_H_
