#include "curvesum/cli/input/file_source.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"

namespace curvesum::cli {
namespace {

// A pipe's usual 64 KiB would make its writer sleep several times for each block that we read.
constexpr int kPipeBytes = 1 << 20;

// Reads rather than maps, so that a file that shrinks cannot crash us.
class FileSource final : public ByteSource {
 public:
  FileSource(int descriptor, bool owned) : descriptor_(descriptor), owned_(owned) {
    // Fails, harmlessly, on anything but a pipe and where the user's quota is used up.
    fcntl(descriptor_, F_SETPIPE_SZ, kPipeBytes);
  }
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override {
    if (owned_) close(descriptor_);
  }

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    while (true) {
      const ssize_t size = read(descriptor_, out.data(), out.size());
      if (size >= 0) return static_cast<size_t>(size);
      if (errno == EAGAIN) {  // The parent process left the descriptor non-blocking.
        pollfd request = {.fd = descriptor_, .events = POLLIN, .revents = 0};
        if (poll(&request, 1, -1) >= 0) continue;
      }
      if (errno != EINTR) return absl::ErrnoToStatus(errno, "cannot read");
    }
  }

 private:
  int descriptor_;
  bool owned_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> OpenFile(const std::string& path) {
  if (path == kStandardInput) return std::make_unique<FileSource>(STDIN_FILENO, /*owned=*/false);
  if (path.find('\0') != std::string::npos) {  // The system would open another file.
    return absl::InvalidArgumentError("cannot open: the name holds a NUL");
  }
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, "cannot open");
  return std::make_unique<FileSource>(descriptor, /*owned=*/true);
}

bool IsMissing(const std::string& path) {
  return path != kStandardInput && access(path.c_str(), F_OK) != 0 && errno == ENOENT;
}

}  // namespace curvesum::cli
