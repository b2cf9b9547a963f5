#include "curvesum/cli/console.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/bazel/text.h"
#include "curvesum/cli/input/file_source.h"

namespace curvesum::cli {
namespace {

absl::Status WriteError(int error) {
  if (error == EPIPE) return absl::CancelledError();
  return absl::ErrnoToStatus(error, "cannot write to standard output");
}

// Returns 0, or the errno of the failure.
int WriteAll(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = write(descriptor, text.data(), text.size());
    if (size >= 0) {
      text.remove_prefix(size);
      continue;
    }
    if (errno == EAGAIN) {  // The parent process left the descriptor non-blocking.
      pollfd request = {.fd = descriptor, .events = POLLOUT, .revents = 0};
      if (poll(&request, 1, -1) >= 0) continue;
    }
    if (errno != EINTR) return errno;
  }
  return 0;
}

void Say(std::string_view message) {
  // A failure here has nowhere to be reported.
  WriteAll(STDERR_FILENO, absl::StrCat("curvesum: ", Printable(message), "\n"));
}

}  // namespace

absl::Status Print(std::string_view text) {
  const int error = WriteAll(STDOUT_FILENO, text);
  return error == 0 ? absl::OkStatus() : WriteError(error);
}

absl::Status CloseOutput() {
  return close(STDOUT_FILENO) == 0 ? absl::OkStatus() : WriteError(errno);
}

Exit Report(const absl::Status& status) {
  if (status.ok()) return Exit::kOk;
  if (status != WriteError(EPIPE)) Say(status.message());
  return Exit::kError;
}

void Warn(std::string_view message) { Say(absl::StrCat("warning: ", message)); }

absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

std::string_view InputName(std::string_view path) {
  if (path == kStandardInput) return "standard input";
  return path.empty() ? "''" : path;
}

}  // namespace curvesum::cli
