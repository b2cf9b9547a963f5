#ifndef CURVESUM_CLI_ARGUMENTS_ARGUMENTS_H_
#define CURVESUM_CLI_ARGUMENTS_ARGUMENTS_H_

#include <span>

#include "absl/status/statusor.h"
#include "curvesum/cli/arguments/requests.h"

namespace curvesum::cli {

// Reads the command line, without the program's name. Values keep their exact bytes.
absl::StatusOr<Request> ParseArguments(std::span<const char* const> arguments);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_ARGUMENTS_H_
