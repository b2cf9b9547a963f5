#ifndef CURVESUM_TESTS_OPRF_IN_ORDER_H_
#define CURVESUM_TESTS_OPRF_IN_ORDER_H_

#include <cstddef>
#include <functional>

#include "absl/status/status.h"

namespace curvesum::testing {

// An oprf::ForEachPart on the calling thread.
inline absl::Status InOrder(size_t parts, const std::function<void(size_t)>& work) {
  for (size_t part = 0; part < parts; ++part) work(part);
  return absl::OkStatus();
}

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_OPRF_IN_ORDER_H_
