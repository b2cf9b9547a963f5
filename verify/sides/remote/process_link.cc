#include "curvesum/verify/sides/remote/process_link.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr size_t kKeptErrorBytes = 600;
// The exit statuses of a shell that cannot run a program, of ssh's own failure, and of a usage
// error.
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;
constexpr int kSshFailed = 255;
constexpr int kUsageError = 2;

class ProcessLink final : public Link {
 public:
  ProcessLink(pid_t child, Descriptor socket, Descriptor errors, Control& control)
      : child_(child), socket_(std::move(socket)), errors_(std::move(errors)), control_(control) {}

  ~ProcessLink() override { Reap(); }

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    CURVESUM_RETURN_IF_ERROR(WaitFor(POLLIN));
    return std::max<ssize_t>(ReadSome(socket_.number(), out), 0);
  }

  absl::Status Write(std::string_view bytes) override {
    while (!bytes.empty()) {
      CURVESUM_RETURN_IF_ERROR(WaitFor(POLLOUT));
      const ssize_t size =
          send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (size < 0 && errno != EAGAIN && errno != EINTR) return WhyGone(/*greeted=*/true);
      if (size > 0) bytes.remove_prefix(size);
    }
    return absl::OkStatus();
  }

  absl::Status WhyGone(bool greeted) override {
    Reap();
    const int code = WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
    std::string_view what = "the remote shell ended before curvesum spoke";
    if (greeted) {
      what = "the link was lost";
    } else if (code == kNotFound || code == kNotExecutable) {
      what =
          "curvesum cannot be run on the remote side; install it there, or give its path with "
          "--remote-program";
    } else if (code == kUsageError) {
      what = "the remote curvesum is too old for diff, or cannot start";
    } else if (code == kSshFailed) {
      what = "ssh could not connect";
    }
    const std::string said =
        absl::StrReplaceAll(absl::StripAsciiWhitespace(said_), {{"\r", ""}, {"\n", " "}});
    return absl::UnavailableError(said.empty() ? std::string(what)
                                               : absl::StrCat(what, " (", said, ")"));
  }

 private:
  // Waits a moment for `event` on the socket, and meanwhile keeps the end of standard error.
  bool Poll(int16_t event, int milliseconds) {
    std::array<pollfd, 2> requests = {
        {{socket_.number(), event, 0}, {errors_.number(), POLLIN, 0}}};
    if (poll(requests.data(), requests.size(), milliseconds) > 0 && requests[1].revents != 0) {
      std::array<char, 4096> room = {};
      const ssize_t size = ReadSome(errors_.number(), room);
      if (size <= 0) errors_ = Descriptor();
      said_.append(room.data(), std::max<ssize_t>(size, 0));
      PassOnNotices();
      said_ = std::string(Tail(said_, kKeptErrorBytes));
    }
    return requests[0].revents != 0;
  }

  void PassOnNotices() {
    for (size_t start = said_.find(kNotice); start != said_.npos; start = said_.find(kNotice)) {
      const size_t end = said_.find('\n', start);
      if (end == said_.npos) return;
      control_.Say(said_.substr(start, end - start));
      said_.erase(start, end + 1 - start);
    }
  }

  absl::Status WaitFor(int16_t event) {
    if (!socket_) return WhyGone(/*greeted=*/true);
    while (!Poll(event, kPollMilliseconds)) CURVESUM_RETURN_IF_ERROR(control_.CheckInWait());
    return absl::OkStatus();
  }

  // Closing its input ends the other side. A process that takes too long over that is killed.
  void Reap() {
    if (!socket_) return;
    socket_ = Descriptor();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (waitpid(child_, &status_, WNOHANG) == 0) {
      if (std::chrono::steady_clock::now() > deadline) kill(child_, SIGKILL);
      Poll(0, 2);
    }
    Poll(0, 0);
  }

  pid_t child_;
  Descriptor socket_;
  Descriptor errors_;
  Control& control_;
  std::string said_;
  int status_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Link>> StartLinkedProcess(const std::vector<std::string>& command,
                                                         Control& control) {
  const std::string failure = absl::StrCat("cannot start ", Quoted(command.front()));
  // Unlike a pipe, a socket can be written to without the risk of SIGPIPE.
  std::array<int, 2> sockets = {-1, -1};
  std::array<int, 2> errors = {-1, -1};
  const bool made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
                    pipe2(errors.data(), O_CLOEXEC) == 0;
  Descriptor our_socket(sockets[0]);
  Descriptor our_errors(errors[0]);
  const Descriptor their_socket(sockets[1]);
  const Descriptor their_errors(errors[1]);
  if (!made) return absl::ErrnoToStatus(errno, failure);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup free_actions = [&] { posix_spawn_file_actions_destroy(&actions); };
  posix_spawn_file_actions_adddup2(&actions, their_socket.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_socket.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_errors.number(), STDERR_FILENO);
  std::vector<std::string> words = command;
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ)) {
    return absl::ErrnoToStatus(error, failure);
  }
  return std::make_unique<ProcessLink>(child, std::move(our_socket), std::move(our_errors),
                                       control);
}

}  // namespace curvesum::verify
