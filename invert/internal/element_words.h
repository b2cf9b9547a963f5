// The implementation of invert.h: its functions on the WordsOf(m) words of each element.

#ifndef CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_
#define CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "curvesum/field/internal/kernels.h"

namespace curvesum::internal {

void InvertElement(int m, uint64_t* x);
// As Routine::in_registers, in the field of that index.
CURVESUM_RETURNS_VECTORS LowWords InverseVartime(TwoWords a0, TwoWords a1, TwoWords a2, TwoWords a3,
                                                 TwoWords a4, int field, TwoWords* out);
absl::Status InvertElementBlinded(int m, uint64_t* x);

// `out` is `in`, or does not overlap it.
void InvertElements(int m, const uint64_t* in, uint64_t* out, size_t count);
absl::Status CheckBatch(std::span<const std::byte> in, std::span<const std::byte> out,
                        size_t element_size);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_
