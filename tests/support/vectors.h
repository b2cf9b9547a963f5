#ifndef CURVESUM_TESTS_SUPPORT_VECTORS_H_
#define CURVESUM_TESTS_SUPPORT_VECTORS_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "nlohmann/json.hpp"

namespace curvesum::testing {

// These abort on a file that is missing or bad, so that a test cannot pass on no cases.

// A file of tests/vectors.
nlohmann::json Vectors(std::string_view name);
// A file of the folder that CURVESUM_PUBLIC_VECTORS names.
nlohmann::json PublicVectors(std::string_view name);

std::string Text(const nlohmann::json& string);
std::string Unhex(const std::string& hex);
std::string Hex(std::string_view bytes);

// The message of most vectors: byte i is i mod 251.
std::string CountingMessage(size_t length);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_SUPPORT_VECTORS_H_
