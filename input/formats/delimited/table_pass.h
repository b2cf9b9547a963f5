#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_PASS_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_PASS_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/text_pass.h"

namespace curvesum::input {

// For a delimited format: reads the header and chooses the columns. `options` must outlive the
// result. It looks `look_ahead` bytes ahead at first, which changes nothing in the result.
absl::StatusOr<std::unique_ptr<TextPass>> StartTablePass(std::unique_ptr<ByteStream> text,
                                                         const InputOptions& options,
                                                         size_t look_ahead);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_TABLE_PASS_H_
