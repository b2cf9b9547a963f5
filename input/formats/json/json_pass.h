#ifndef CURVESUM_INPUT_FORMATS_JSON_JSON_PASS_H_
#define CURVESUM_INPUT_FORMATS_JSON_JSON_PASS_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/input/text/text_pass.h"

namespace curvesum::input {

// Unless options.json_names is set, they are those in this much of the text.
inline constexpr size_t kJsonLookAhead = size_t{8} << 20;

// `options` must outlive the result.
absl::StatusOr<std::unique_ptr<TextPass>> StartJsonPass(std::unique_ptr<ByteStream> text,
                                                        const InputOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_JSON_JSON_PASS_H_
