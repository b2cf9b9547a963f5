#include "curvesum/verify/sides/remote/ssh.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/dataset.h"
#include "curvesum/verify/sides/remote/client.h"
#include "curvesum/verify/sides/remote/link.h"
#include "curvesum/verify/sides/remote/process_link.h"
#include "curvesum/verify/sides/remote/server.h"
#include "curvesum/verify/sides/sketch_side.h"

namespace curvesum::verify {
namespace {

// It moves both streams aside, so that no source can be one of them.
class StandardLink final : public Link {
 public:
  StandardLink() {
    const Descriptor nothing(open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (nothing.number() < 0) return;
    dup2(nothing.number(), STDIN_FILENO);
    dup2(nothing.number(), STDOUT_FILENO);
  }

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    return std::max<ssize_t>(ReadSome(in_.number(), out), 0);
  }

  absl::Status Write(std::string_view bytes) override {
    return WriteAll(out_.number(), bytes) ? absl::OkStatus() : WhyGone(/*greeted=*/true);
  }

  absl::Status WhyGone(bool /*greeted*/) override {
    return absl::UnavailableError("the link was lost");
  }

  // Fails once the client has left, so that no scan goes on for nobody.
  absl::Status RequireClient() {
    pollfd request = {in_.number(), POLLIN, 0};
    const bool gone = poll(&request, 1, 0) > 0 && (request.revents & (POLLHUP | POLLERR)) != 0;
    return gone ? WhyGone(/*greeted=*/true) : absl::OkStatus();
  }

 private:
  Descriptor in_{fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)};
  Descriptor out_{fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)};
};

// A path is relative to the login folder, or if nothing is there, to the root.
std::string PathOf(const std::string& source) {
  if (source.starts_with('/') || input::Dataset::NamesADatabase(source) ||
      input::NamesABucket(source))
    return source;
  if (source.starts_with("~/")) return source.substr(1).insert(0, ".");
  return input::IsMissing("./" + source) && !input::IsMissing("/" + source) ? "/" + source
                                                                            : "./" + source;
}

}  // namespace

absl::StatusOr<Side> OpenOverSsh(const std::string& url, const input::Flags& flags,
                                 const SshOptions& ssh, MemoryLimits memory, Control& control) {
  CURVESUM_ASSIGN_OR_RETURN(const SshAddress address, SshAddress::Parse(url));
  CURVESUM_ASSIGN_OR_RETURN(const std::vector<std::string> command, SshCommand(address, ssh));
  CURVESUM_ASSIGN_OR_RETURN(std::unique_ptr<Link> link, StartLinkedProcess(command, control));
  return OpenRemoteSide(std::move(link), address.source, flags, memory);
}

absl::Status ServeStandardStreams() {
  StandardLink link;
  Control control([&] { return link.RequireClient(); },
                  [](std::string_view line) {
                    WriteAll(STDERR_FILENO, absl::StrCat(kNotice, Printable(line), "\n"));
                  });
  const auto find = [&](const std::string& source, const input::Flags& flags, MemoryLimits memory) {
    return FindLocalSide(PathOf(source), {.flags = flags, .control = &control},
                         memory.sketch_cells());
  };
  // One watch for the whole exchange spares a thread for each wait for a database. A client that
  // leaves between two requests is no error.
  absl::Status served;
  control.Watch([&] { return served = Serve(link, find, control); }).IgnoreError();
  return served;
}

}  // namespace curvesum::verify
