// The spelling of JSON, from section 6 of docs/spec.md, with no thought for speed.

#ifndef CURVESUM_TESTS_RECORD_NAIVE_JSON_H_
#define CURVESUM_TESTS_RECORD_NAIVE_JSON_H_

#include <optional>
#include <string>
#include <string_view>

namespace curvesum::testing {

std::optional<std::string> NaiveJsonSpelling(std::string_view json);

// Of a number as JSON writes it. None if its exponent is too large.
std::optional<std::string> NaiveNumberSpelling(std::string_view number);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_RECORD_NAIVE_JSON_H_
