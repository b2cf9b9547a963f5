#include "curvesum/cli/standard_input.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <utility>

namespace curvesum::cli {

void ReserveStandardDescriptors() {
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // A new descriptor takes the lowest free number.
    if (fcntl(number, F_GETFD) < 0) open("/", O_PATH);
  }
}

bool IsStandardInput(const std::string& path) {
  struct stat named = {};
  struct stat standard = {};
  return path == input::kStandardInput ||
         (stat(path.c_str(), &named) == 0 && fstat(STDIN_FILENO, &standard) == 0 &&
          named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

bool AreOneStream(const std::string& a, const std::string& b) {
  const auto pipe_at = [](const std::string& path) -> std::optional<std::pair<dev_t, ino_t>> {
    struct stat file = {};
    const int failed =
        path == input::kStandardInput ? fstat(STDIN_FILENO, &file) : stat(path.c_str(), &file);
    if (failed != 0 || !S_ISFIFO(file.st_mode)) return std::nullopt;
    return std::pair(file.st_dev, file.st_ino);
  };
  return (a == input::kStandardInput && a == b) || (pipe_at(a) && pipe_at(a) == pipe_at(b));
}

bool StandardInputHasData() {
  constexpr int kWaitMilliseconds = 100;
  struct stat status = {};
  if (isatty(STDIN_FILENO) != 0 || fstat(STDIN_FILENO, &status) != 0) return false;
  // A file that has been begun is someone else's input, as in a `while read` loop.
  if (S_ISREG(status.st_mode)) return status.st_size > 0 && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
  pollfd request = {.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  int bytes = 0;
  return poll(&request, 1, kWaitMilliseconds) > 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 &&
         bytes > 0;
}

}  // namespace curvesum::cli
