#ifndef CURVESUM_CLI_INPUT_LINE_SPLITTER_H_
#define CURVESUM_CLI_INPUT_LINE_SPLITTER_H_

#include <memory>

#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

// For the formats lines, nul and hex. `options` must outlive the result.
std::unique_ptr<Splitter> NewLineSplitter(const InputOptions& options);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_LINE_SPLITTER_H_
