#ifndef CURVESUM_INPUT_FORMATS_LINES_LINE_PASS_H_
#define CURVESUM_INPUT_FORMATS_LINES_LINE_PASS_H_

#include <memory>

#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/text_pass.h"

namespace curvesum::input {

// For the formats lines, nul and hex. `options` must outlive the result.
std::unique_ptr<TextPass> StartLinePass(std::unique_ptr<ByteStream> text,
                                        const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_LINES_LINE_PASS_H_
