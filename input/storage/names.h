// The names that users give to inputs: paths, `-` and URLs.

#ifndef CURVESUM_INPUT_STORAGE_NAMES_H_
#define CURVESUM_INPUT_STORAGE_NAMES_H_

#include <string>
#include <string_view>

namespace curvesum::input {

inline constexpr std::string_view kStandardInput = "-";

// A name as reports and manifests give it: a URL without anything that may be a password, or only
// its scheme if it cannot be parsed.
std::string WithoutSecrets(std::string_view name);

// What messages call the input of this name, which may be a connection string of any form.
std::string InputName(std::string_view name);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_NAMES_H_
