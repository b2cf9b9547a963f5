#ifndef CURVESUM_INPUT_FORMATS_LINES_HEX_H_
#define CURVESUM_INPUT_FORMATS_LINES_HEX_H_

#include <span>
#include <string_view>

#include "absl/status/statusor.h"

namespace curvesum::input {

// Decodes pairs of hex digits, in either case, over the front of `text` and returns that part.
// An error names the first byte that is no digit and its column, and leaves `text` garbled.
absl::StatusOr<std::string_view> DecodeHexInPlace(std::span<char> text);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_LINES_HEX_H_
