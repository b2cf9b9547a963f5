#ifndef CURVESUM_TESTS_SUPPORT_OUTPUTS_H_
#define CURVESUM_TESTS_SUPPORT_OUTPUTS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "curvesum/field/internal/dispatch.h"

namespace curvesum::testing {

// Calls fill(words, out), which writes `count` outputs of that many words in the back end's packs
// of that width, and returns the first `length` bytes of each.
template <class Fill>
std::vector<std::string> UnpackOutputs(internal::Backend backend, internal::Width width,
                                       size_t count, size_t length, Fill fill) {
  const size_t lanes = FieldKernelsFor(backend, 127, width).lanes;
  const size_t words = (length + 7) / 8;
  std::vector<uint64_t> packs((count + lanes - 1) / lanes * lanes * words);
  fill(words, packs.data());
  std::vector<std::string> outputs(count);
  for (size_t i = 0; i < count; ++i) {
    for (size_t at = 0; at < length; ++at) {
      outputs[i] +=
          static_cast<char>(packs[(i / lanes * words + at / 8) * lanes + i % lanes] >> at % 8 * 8);
    }
  }
  return outputs;
}

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_SUPPORT_OUTPUTS_H_
