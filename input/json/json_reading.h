#ifndef CURVESUM_INPUT_JSON_JSON_READING_H_
#define CURVESUM_INPUT_JSON_JSON_READING_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/bytes/byte_stream.h"
#include "curvesum/input/options.h"
#include "curvesum/input/text/text_reading.h"

namespace curvesum::input {

// Unless options.json has the names, they are those in this much of the text.
inline constexpr size_t kJsonLookAhead = size_t{8} << 20;

// `options` must outlive the result.
absl::StatusOr<std::unique_ptr<TextReading>> StartReadingJson(std::unique_ptr<ByteStream> text,
                                                              const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_JSON_JSON_READING_H_
