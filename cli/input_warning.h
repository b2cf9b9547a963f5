#ifndef CURVESUM_CLI_INPUT_WARNING_H_
#define CURVESUM_CLI_INPUT_WARNING_H_

#include <string>

#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"

namespace curvesum::cli {

// What is suspect about an input that was accepted, or nothing.
std::string WarningFor(const InputOptions& options, const InputSummary& input);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_WARNING_H_
