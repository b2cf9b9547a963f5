#ifndef CURVESUM_INPUT_OPTIONS_ARGUMENTS_H_
#define CURVESUM_INPUT_OPTIONS_ARGUMENTS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/input/options/flag_values.h"

namespace curvesum::input {

// The words of one value as the command line writes it, such as `a,b` or `price=number`. An error
// says that `value_name` was expected.
absl::StatusOr<Words> WordsOfArgument(Shape shape, std::string_view value_name,
                                      const std::string& argument);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_OPTIONS_ARGUMENTS_H_
