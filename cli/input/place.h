// Errors that say where they arose.

#ifndef CURVESUM_CLI_INPUT_PLACE_H_
#define CURVESUM_CLI_INPUT_PLACE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace curvesum::cli {

// `status` with "<place>: " before its message, unless it is OK.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

inline absl::Status AtLine(uint64_t line, const absl::Status& status) {
  return At(absl::StrCat("line ", line), status);
}

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_PLACE_H_
