#ifndef CURVESUM_INPUT_FORMATS_LINES_LINE_SPLITTER_H_
#define CURVESUM_INPUT_FORMATS_LINES_LINE_SPLITTER_H_

#include <memory>

#include "curvesum/input/options/options.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

// For the formats lines, nul and hex. `options` must outlive the result.
std::unique_ptr<Splitter> NewLineSplitter(const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_LINES_LINE_SPLITTER_H_
