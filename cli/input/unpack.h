#ifndef CURVESUM_CLI_INPUT_UNPACK_H_
#define CURVESUM_CLI_INPUT_UNPACK_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {

// The text in `source`, without a leading UTF-8 byte order mark. Refuses gzip, zstd and UTF-16:
// the specification defines their digest on the unpacked text, so hashing their bytes is wrong.
absl::StatusOr<std::unique_ptr<ByteSource>> Unpack(std::unique_ptr<ByteSource> source);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_UNPACK_H_
