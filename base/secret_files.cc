#include "curvesum/base/secret_files.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <span>

#include "absl/strings/str_format.h"
#include "curvesum/base/descriptor.h"

namespace curvesum {

namespace {

absl::Status Exists() {
  return absl::AlreadyExistsError("it exists; remove it first if it may be lost");
}

}  // namespace

absl::Status CreateSecretFile(const std::string& path, std::string_view bytes) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (file && WriteAll(file.number(), bytes) && fsync(file.number()) == 0) return absl::OkStatus();
  if (errno == EEXIST) return Exists();
  const absl::Status failure = absl::ErrnoToStatus(errno, "cannot write");
  if (file) unlink(path.c_str());
  return failure;
}

absl::Status NewPrivateFile::RequirePossible(const std::string& path) {
  struct stat old = {};
  if (lstat(path.c_str(), &old) == 0) return Exists();
  if (errno != ENOENT || path.empty()) return absl::ErrnoToStatus(errno, "cannot write");
  return NewPrivateFile(path).Flush();
}

NewPrivateFile::~NewPrivateFile() {
  if (file_) unlink(temporary_.c_str());
}

absl::Status NewPrivateFile::Append(std::string_view bytes) {
  constexpr size_t kMostUnwritten = size_t{64} << 10;
  return unwritten_.append(bytes).size() < kMostUnwritten ? absl::OkStatus() : Flush();
}

absl::Status NewPrivateFile::Flush() {
  if (!file_) {
    temporary_ = path_.substr(0, path_.rfind('/') + 1) + ".curvesum-XXXXXX";
    file_ = Descriptor(mkostemp(temporary_.data(), O_CLOEXEC));
  }
  if (!file_ || !WriteAll(file_.number(), unwritten_))
    return absl::ErrnoToStatus(errno, "cannot write");
  unwritten_.clear();
  return absl::OkStatus();
}

// Unlike rename, link does not replace a file that has appeared meanwhile.
absl::Status NewPrivateFile::Commit() {
  if (absl::Status status = Flush(); !status.ok()) return status;
  if (fsync(file_.number()) == 0 && link(temporary_.c_str(), path_.c_str()) == 0)
    return absl::OkStatus();
  return errno == EEXIST ? Exists() : absl::ErrnoToStatus(errno, "cannot write");
}

absl::Status RequirePrivate(int descriptor) {
  struct stat file = {};
  if (fstat(descriptor, &file) != 0) return absl::ErrnoToStatus(errno, "cannot read");
  if (!S_ISREG(file.st_mode) || (file.st_mode & (S_IRWXG | S_IRWXO)) == 0) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrFormat(
      "others have access to it (mode %04o); run `chmod 600` on it", file.st_mode & ACCESSPERMS));
}

absl::StatusOr<std::string> ReadKeyFile(const std::string& path) {
  constexpr size_t kMostBytes = 4096;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return absl::ErrnoToStatus(errno, "cannot open");
  if (absl::Status status = RequirePrivate(file.number()); !status.ok()) return status;
  std::string bytes(kMostBytes, '\0');
  for (size_t size = 0; size < bytes.size();) {
    const ssize_t got = ReadSome(file.number(), std::span(bytes).subspan(size));
    if (got < 0) return absl::ErrnoToStatus(errno, "cannot read");
    size += got;
    if (got == 0) bytes.resize(size);
  }
  return bytes;
}

void ForbidCoreDumps() {
  const rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  prctl(PR_SET_DUMPABLE, 0);
}

}  // namespace curvesum
