// Passing errors on, with the place where they arose.

#ifndef CURVESUM_BASE_STATUS_H_
#define CURVESUM_BASE_STATUS_H_

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

#define CURVESUM_RETURN_IF_ERROR(expression)                                \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Declares or sets `variable` from a StatusOr, or returns its error. It is several statements.
#define CURVESUM_ASSIGN_OR_RETURN(variable, expression) \
  CURVESUM_ASSIGN_FROM(CURVESUM_JOIN(result_, __COUNTER__), variable, expression)
#define CURVESUM_ASSIGN_FROM(result, variable, expression) \
  auto result = (expression);                              \
  if (!result.ok()) return result.status();                \
  variable = *std::move(result)
#define CURVESUM_JOIN(a, b) CURVESUM_JOIN_EXPANDED(a, b)
#define CURVESUM_JOIN_EXPANDED(a, b) a##b

namespace curvesum {

// `status` with "<place>: " before its message, unless it is OK.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

inline absl::Status AtLine(uint64_t line, const absl::Status& status) {
  return At(absl::StrCat("line ", line), status);
}

// What a failed allocation becomes where it cannot be an exception.
inline absl::Status OutOfMemory() { return absl::ResourceExhaustedError("out of memory"); }

}  // namespace curvesum

#endif  // CURVESUM_BASE_STATUS_H_
