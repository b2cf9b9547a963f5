#ifndef CURVESUM_FIELD_INTERNAL_SCRATCH_H_
#define CURVESUM_FIELD_INTERNAL_SCRATCH_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

// Working memory whose size depends on that of a batch, and so may be too much for the stack. Up to
// kInlineWords need no allocation. It never shrinks, and if it is secret it is wiped before it is
// freed.
template <size_t kInlineWords>
class Scratch {
 public:
  explicit Scratch(bool secret) : secret_(secret) {}
  // The copy is empty.
  Scratch(const Scratch& other) : secret_(other.secret_) {}
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { WipeIfSecret(); }

  // Returns room for `words` words, aligned to a cache line. What was there before may be lost.
  uint64_t* Reserve(size_t words) {
    if (words > std::max(used_, kInlineWords)) {
      WordBuffer larger(words);
      WipeIfSecret();
      heap_.swap(larger);
    }
    used_ = std::max(used_, words);
    return data();
  }

  // What Reserve last returned.
  uint64_t* data() { return heap_.empty() ? inline_ : heap_.data(); }

 private:
  void WipeIfSecret() {
    if (secret_) Wipe(data(), used_ * sizeof(uint64_t));
  }

  alignas(64) uint64_t inline_[kInlineWords];
  WordBuffer heap_;
  size_t used_ = 0;  // the most words that were asked for
  bool secret_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_SCRATCH_H_
