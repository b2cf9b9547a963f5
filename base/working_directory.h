#ifndef CURVESUM_BASE_WORKING_DIRECTORY_H_
#define CURVESUM_BASE_WORKING_DIRECTORY_H_

#include <string_view>

#include "absl/status/status.h"

namespace curvesum {

// `bazel run` starts a program in its runfiles tree. This goes back to the directory where the user
// typed the command, so that relative paths mean what they seem to. It does nothing if the program
// was started in another way, even by a script that passes on `bazel run`'s environment.
// Call it first in main, with argv[0].
absl::Status ReturnToUserDirectory(std::string_view program_path);

}  // namespace curvesum

#endif  // CURVESUM_BASE_WORKING_DIRECTORY_H_
