#ifndef CURVESUM_CLI_INPUT_UNPACK_UNPACK_H_
#define CURVESUM_CLI_INPUT_UNPACK_UNPACK_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {

// The text in `source`: out of gzip and zstd, from UTF-16 to UTF-8, and without a byte order mark.
// Each is known by its first bytes.
absl::StatusOr<std::unique_ptr<ByteSource>> Unpack(std::unique_ptr<ByteSource> source);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_UNPACK_UNPACK_H_
