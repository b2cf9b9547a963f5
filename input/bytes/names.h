// The names that users give to inputs: paths, `-` and URLs.

#ifndef CURVESUM_INPUT_BYTES_NAMES_H_
#define CURVESUM_INPUT_BYTES_NAMES_H_

#include <string>
#include <string_view>

namespace curvesum::input {

inline constexpr std::string_view kStandardInput = "-";

// Whether the value of a URL's parameter of this name is to be kept secret.
bool IsSecretParameter(std::string_view name);

// Whether a URL, which has a `://`, may have a password with a /, ? or # in it.
bool HasAmbiguousPassword(std::string_view url);

// `name` without anything that may be a password, if it is a URL, well formed or not. Of an ADBC
// driver's options only `path` is kept, since any other may hold one.
std::string WithoutSecrets(std::string_view name);

// What messages call the input of this name.
std::string InputName(std::string_view name);

// Each %XX becomes its byte. Any other % stays.
std::string PercentDecoded(std::string_view text);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_BYTES_NAMES_H_
