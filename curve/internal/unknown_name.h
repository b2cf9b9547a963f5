#ifndef CURVESUM_CURVE_INTERNAL_UNKNOWN_NAME_H_
#define CURVESUM_CURVE_INTERNAL_UNKNOWN_NAME_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace curvesum::internal {

// The error for a `name` that is no known `kind` of thing. It suggests the nearest of `known`,
// whose first is the default.
absl::Status UnknownName(std::string_view kind, std::string_view name,
                         std::span<const std::string> known);

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_UNKNOWN_NAME_H_
