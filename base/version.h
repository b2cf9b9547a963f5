#ifndef CURVESUM_BASE_VERSION_H_
#define CURVESUM_BASE_VERSION_H_

#include <string_view>

namespace curvesum {

// The release, shared by every program and package of the project.
inline constexpr std::string_view kVersion = "0.3.0";

}  // namespace curvesum

#endif  // CURVESUM_BASE_VERSION_H_
