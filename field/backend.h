// Which instruction set the library computes with. Results never depend on it.

#ifndef CURVESUM_FIELD_BACKEND_H_
#define CURVESUM_FIELD_BACKEND_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace curvesum {

// The back end in use: the one that the environment variable CURVESUM_BACKEND names, or else the
// fastest that this CPU and OS support. Fails if the variable names an unknown or unsupported one.
// Functions that return a status then report the same error, and those that cannot, abort with it.
absl::StatusOr<std::string_view> BackendName();

// The back ends that this machine can run, slowest first.
std::vector<std::string_view> SupportedBackendNames();

}  // namespace curvesum

#endif  // CURVESUM_FIELD_BACKEND_H_
