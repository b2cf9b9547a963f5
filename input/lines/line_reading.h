#ifndef CURVESUM_INPUT_LINES_LINE_READING_H_
#define CURVESUM_INPUT_LINES_LINE_READING_H_

#include <memory>

#include "curvesum/input/bytes/byte_stream.h"
#include "curvesum/input/options.h"
#include "curvesum/input/text/text_reading.h"

namespace curvesum::input {

// For the formats lines, nul and hex. `options` must outlive the result.
std::unique_ptr<TextReading> StartReadingLines(std::unique_ptr<ByteStream> text,
                                               const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_LINES_LINE_READING_H_
