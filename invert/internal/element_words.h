// The implementation of invert.h: its functions on the WordsOf(m) words of each element.

#ifndef CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_
#define CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/status.h"

namespace curvesum::internal {

void InvertElement(int m, uint64_t* x);
void InvertElementVartime(int m, uint64_t* x);
absl::Status InvertElementBlinded(int m, uint64_t* x);

// `out` is `in`, or does not overlap it.
void InvertElements(int m, const uint64_t* in, uint64_t* out, size_t count);
absl::Status CheckBatch(std::span<const std::byte> in, std::span<const std::byte> out,
                        size_t element_size);

}  // namespace curvesum::internal

#endif  // CURVESUM_INVERT_INTERNAL_ELEMENT_WORDS_H_
