#include "curvesum/cli/console.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>
#include <utility>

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

bool OutputIsTerminal() {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  return terminal;
}

// A failure here has nowhere to be reported.
void WriteToError(std::string_view text) { WriteAll(STDERR_FILENO, text); }

// Only the thread whose turn it is to read shows the line, and it is wiped between reads.
bool status_line_shown = false;

}  // namespace

absl::Status Print(std::string_view text) {
  if (OutputIsTerminal()) ClearStatusLine();
  const int error = WriteAll(STDOUT_FILENO, text);
  return error == 0 ? absl::OkStatus() : WriteError(error);
}

absl::Status PrintLine(std::string_view line) {
  return Print(OutputIsTerminal() ? Printable(line) + "\n" : absl::StrCat(line, "\n"));
}

absl::Status CloseOutput() {
  return close(STDOUT_FILENO) == 0 ? absl::OkStatus() : WriteError(errno);
}

Exit Report(const absl::Status& status) {
  if (status.ok()) return Exit::kOk;
  if (status != WriteError(EPIPE)) Say(status.message());
  return Exit::kError;
}

void Say(std::string_view message) {
  ClearStatusLine();
  WriteToError(absl::StrCat("curvesum: ", Printable(message), "\n"));
}

void Warn(std::string_view message) { Say(absl::StrCat("warning: ", message)); }

bool HasStatusLine() {
  static const bool has = [] {
    const char* kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
  }();
  return has;
}

void ShowStatusLine(std::string_view text) {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  if (foreground >= 0 && foreground != getpgrp()) return;  // The screen is another job's.
  // With wrapping turned off, a long line stays on one row of the screen.
  WriteToError(absl::StrCat("\r\x1b[K\x1b[?7l", Printable(text), "\x1b[?7h"));
  status_line_shown = true;
}

void ClearStatusLine() {
  if (std::exchange(status_line_shown, false)) WriteToError("\r\x1b[K");
}

std::string_view InputName(std::string_view path) {
  if (path == kStandardInput) return "standard input";
  return path.empty() ? "''" : path;
}

}  // namespace curvesum::cli
