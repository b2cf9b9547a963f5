// Results go to standard output, and messages to standard error.

#ifndef CURVESUM_CLI_CONSOLE_H_
#define CURVESUM_CLI_CONSOLE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace curvesum::cli {

// The process's exit status. 1 is reserved for a mismatch.
enum class Exit : uint8_t { kOk = 0, kError = 2 };

// Writes `text` to standard output at once. Where a closed pipe does not end the process by
// SIGPIPE, it gives an error that Report keeps quiet about.
absl::Status Print(std::string_view text);

// Closes standard output, which is when some file systems report a failed write.
absl::Status CloseOutput();

// Shows `status` if it is an error, and returns the exit status that goes with it. Messages here
// and in Warn may hold any bytes.
Exit Report(const absl::Status& status);

void Warn(std::string_view message);

// `status` with "<place>: " before its message, unless it is OK.
absl::Status At(std::string_view place, const absl::Status& status);

// What messages call the input at `path`.
std::string_view InputName(std::string_view path);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_CONSOLE_H_
