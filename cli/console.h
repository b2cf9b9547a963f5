// Results go to standard output, and messages to standard error.

#ifndef CURVESUM_CLI_CONSOLE_H_
#define CURVESUM_CLI_CONSOLE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// The process's exit status.
enum class Exit : uint8_t { kOk = 0, kMismatch = 1, kError = 2 };

// Writes `text` to standard output at once. Where a closed pipe does not end the process by
// SIGPIPE, it gives an error that Report keeps quiet about.
absl::Status Print(std::string_view text);

// The same for a line that may hold any bytes, which a terminal gets in a harmless form.
absl::Status PrintLine(std::string_view line);

bool OutputIsTerminal();
// Whether that terminal shows colours, and NO_COLOR does not forbid them.
bool OutputHasColour();

// Closes standard output, which is when some file systems report a failed write.
absl::Status CloseOutput();

// Shows `status` if it is an error, and returns the exit status that goes with it. Messages here
// and in Say and Warn may hold any bytes.
Exit Report(const absl::Status& status);
inline Exit Report(Exit exit) { return exit; }

void Say(std::string_view message);
void Warn(std::string_view message);

// Warns, once in a run, about the suites that exist only for compatibility.
void WarnIfWeak(Suite suite);

// Ends the process with a message and Exit::kError. It allocates nothing.
[[noreturn]] void ExitOutOfMemory();

// The last line of a terminal on standard error, which any other output there wipes first.
bool HasStatusLine();
void ShowStatusLine(std::string_view text);
void ClearStatusLine();

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_CONSOLE_H_
