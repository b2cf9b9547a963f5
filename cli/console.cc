#include "curvesum/cli/console.h"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/url_text.h"

namespace curvesum::cli {
namespace {

absl::Status WriteError(int error) {
  if (error == EPIPE) return absl::CancelledError();
  return absl::ErrnoToStatus(error, "cannot write to standard output");
}

bool TerminalIsDumb() {
  const char* kind = std::getenv("TERM");
  return kind != nullptr && std::string_view(kind) == "dumb";
}

// A failure here has nowhere to be reported.
void WriteToError(std::string_view text) { WriteAll(STDERR_FILENO, text); }

constexpr std::string_view kClearLine = "\r\x1b[K";

std::atomic<bool> status_line_shown = false;

}  // namespace

bool OutputIsTerminal() {
  static const bool terminal = isatty(STDOUT_FILENO) != 0;
  return terminal;
}

bool OutputHasColour() {
  const char* forbidden = std::getenv("NO_COLOR");
  return OutputIsTerminal() && !TerminalIsDumb() && (forbidden == nullptr || *forbidden == '\0');
}

absl::Status Print(std::string_view text) {
  if (OutputIsTerminal()) ClearStatusLine();
  return WriteAll(STDOUT_FILENO, text) ? absl::OkStatus() : WriteError(errno);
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

void Say(std::string_view given) {
  // A URL can end up as the value of any flag, and so in any message.
  const std::string message =
      absl::StrJoin(absl::StrSplit(given, ' '), " ", [](std::string* out, std::string_view word) {
        const bool url = absl::StrContains(word, "://");
        *out += url ? input::Redacted(word) : input::WithoutAssignedSecret(word);
      });
  // A message may repeat an argument or a path from a manifest, and those can be of any length.
  constexpr size_t kEndBytes = 2048;
  const std::string shown = message.size() <= 2 * kEndBytes
                                ? Printable(message)
                                : absl::StrCat(Printable(Head(message, kEndBytes)), "...",
                                               Printable(Tail(message, kEndBytes)));
  ClearStatusLine();
  WriteToError(absl::StrCat("curvesum: ", shown, "\n"));
}

void ExitOutOfMemory() {
  if (status_line_shown) WriteToError(kClearLine);
  WriteToError("curvesum: out of memory; allow more, or use fewer --threads\n");
  _exit(static_cast<int>(Exit::kError));
}

void Warn(std::string_view message) { Say(absl::StrCat("warning: ", message)); }

void WarnIfWeak(Suite suite) {
  constexpr int kLeastSoundBits = 100;
  static bool warned = false;
  if (suite.security_bits() >= kLeastSoundBits || std::exchange(warned, true)) return;
  Warn(absl::StrCat(suite.name(), " gives only ", suite.security_bits(),
                    "-bit security and exists for compatibility; prefer ", Suite().name()));
}

bool HasStatusLine() {
  static const bool has = isatty(STDERR_FILENO) != 0 && !TerminalIsDumb();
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
  if (status_line_shown.exchange(false)) WriteToError(kClearLine);
}

}  // namespace curvesum::cli
