#include "curvesum/invert/plans/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "absl/strings/str_cat.h"

namespace curvesum::internal {
namespace {

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<FILE, Closer>;

absl::Status CannotWrite(std::string_view path) {
  const int error = errno;
  return absl::ErrnoToStatus(error, absl::StrCat("cannot write ", path));
}

// Writes `text` to a new file beside `path`, which takes its place if `commit`, and is else
// removed.
absl::Status WriteBeside(const std::string& path, std::string_view text, bool commit) {
  std::string target = path;
  struct stat old;
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists) {
    if (!S_ISREG(old.st_mode)) {
      return InFile(path, absl::FailedPreconditionError("not a regular file"));
    }
    const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr),
                                                           std::free);
    if (real == nullptr || access(real.get(), W_OK) != 0) return CannotWrite(path);
    target = real.get();
  }
  const std::string scratch = absl::StrCat(target, ".", getpid(), ".tmp");
  const File file(std::fopen(scratch.c_str(), "wx"));
  if (file == nullptr) return CannotWrite(path);
  const int descriptor = fileno(file.get());
  const bool done =
      !commit || ((!exists || fchmod(descriptor, old.st_mode & 0777) == 0) &&
                  std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() &&
                  std::fflush(file.get()) == 0 && fsync(descriptor) == 0 &&
                  std::rename(scratch.c_str(), target.c_str()) == 0);
  absl::Status status = done ? absl::OkStatus() : CannotWrite(path);
  if (!done || !commit) std::remove(scratch.c_str());
  return status;
}

}  // namespace

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  const std::string failure = absl::StrCat("cannot read ", path);
  const File file(std::fopen(path.c_str(), "r"));
  if (file == nullptr) return absl::ErrnoToStatus(errno, failure);
  std::string text(kMaxFileBytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) return absl::ErrnoToStatus(errno, failure);
  if (text.size() <= kMaxFileBytes) return text;
  return InFile(path, absl::InvalidArgumentError(
                          absl::StrCat("it is over the limit of ", kMaxFileBytes, " bytes")));
}

absl::Status ReplaceFile(const std::string& path, std::string_view text) {
  return WriteBeside(path, text, /*commit=*/true);
}

absl::Status CheckReplaceable(const std::string& path) {
  return WriteBeside(path, "", /*commit=*/false);
}

absl::Status InFile(std::string_view path, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(path, ": ", status.message())};
}

}  // namespace curvesum::internal
