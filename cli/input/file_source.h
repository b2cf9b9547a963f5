#ifndef CURVESUM_CLI_INPUT_FILE_SOURCE_H_
#define CURVESUM_CLI_INPUT_FILE_SOURCE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {

inline constexpr std::string_view kStandardInput = "-";

// Opens a file, pipe or device, or standard input. Errors give the cause but not the path; a
// directory fails at the first read.
absl::StatusOr<std::unique_ptr<ByteSource>> OpenFile(const std::string& path);

// Whether there is nothing at `path`, as opposed to something that cannot be read.
bool IsMissing(const std::string& path);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_FILE_SOURCE_H_
