// File names and arguments are any bytes; terminals and JSON want text.

#ifndef CURVESUM_BAZEL_TEXT_H_
#define CURVESUM_BAZEL_TEXT_H_

#include <string>
#include <string_view>

namespace curvesum {

// Whether `bytes` is well-formed UTF-8: no overlong form, surrogate or value above U+10FFFF.
bool IsUtf8(std::string_view bytes);

// `bytes` as one line of UTF-8 that cannot steer a terminal. Ill-formed bytes, control characters
// and those that change the direction of text become \xNN.
std::string Printable(std::string_view bytes);

}  // namespace curvesum

#endif  // CURVESUM_BAZEL_TEXT_H_
