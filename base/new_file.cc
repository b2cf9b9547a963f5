#include "curvesum/base/new_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum {
namespace {

constexpr size_t kMostUnwritten = size_t{64} << 10;
constexpr int64_t kWriteBackBytes = int64_t{8} << 20;

absl::Status CannotWrite(int error = errno) {
  if (error == EEXIST)
    return absl::AlreadyExistsError("it exists; remove it first if it may be lost");
  return absl::ErrnoToStatus(error, "cannot write");
}

// It is empty, or ends in a slash.
std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

}  // namespace

NewFile::NewFile(std::string path, Kind kind)
    : path_(std::move(path)),
      kind_(kind),
      temporary_(absl::StrCat(FolderOf(path_), ".curvesum-", absl::Hex(std::random_device()()))) {}

NewFile::~NewFile() {
  if (has_temporary_name_) unlink(temporary_.c_str());
}

absl::StatusOr<std::unique_ptr<NewFile>> NewFile::Private(const std::string& path) {
  struct stat old = {};
  if (lstat(path.c_str(), &old) == 0) return CannotWrite(EEXIST);
  if (errno != ENOENT || path.empty()) return CannotWrite();
  std::unique_ptr<NewFile> file(new NewFile(path, Kind::kPrivate));
  CURVESUM_RETURN_IF_ERROR(file->Open(S_IRUSR | S_IWUSR));
  return file;
}

absl::StatusOr<std::unique_ptr<NewFile>> NewFile::Replacing(const std::string& path, mode_t mode) {
  struct stat old = {};
  const bool exists = path != "-" && stat(path.c_str(), &old) == 0;
  if (path != "-" && !exists && (errno != ENOENT || path.empty())) return CannotWrite();
  if (S_ISDIR(old.st_mode)) return CannotWrite(EISDIR);
  // Such names as /dev/stdout stand for a descriptor, even if that leads to a regular file.
  const bool names_a_descriptor = path == "-" || path.starts_with("/dev/std") ||
                                  path.starts_with("/dev/fd/") || path.starts_with("/proc/");
  if (names_a_descriptor || (exists && !S_ISREG(old.st_mode))) {
    std::unique_ptr<NewFile> file(new NewFile(path, Kind::kCopied));
    CURVESUM_ASSIGN_OR_RETURN(file->file_, OpenTemporaryFile());
    return file;
  }
  std::error_code error;
  std::unique_ptr<NewFile> file(new NewFile(
      exists ? std::filesystem::canonical(path, error).string() : path, Kind::kReplacing));
  if (error) return CannotWrite(error.value());
  CURVESUM_RETURN_IF_ERROR(file->Open(exists ? old.st_mode & ACCESSPERMS : mode));
  return file;
}

// A file with no name is gone however the process ends. Network file systems have none.
absl::Status NewFile::Open(mode_t mode) {
  if (path_.find("://") != std::string::npos && access(FolderOf(path_).c_str(), F_OK) != 0)
    return absl::InvalidArgumentError("only a file on this machine can be written, and no URL");
  constexpr int kFlags = O_WRONLY | O_CLOEXEC;
  file_ = Descriptor(open((FolderOf(path_) + ".").c_str(), kFlags | O_TMPFILE, mode));
  if (file_) return absl::OkStatus();
  file_ = Descriptor(open(temporary_.c_str(), kFlags | O_CREAT | O_EXCL, mode));
  has_temporary_name_ = static_cast<bool>(file_);
  return file_ ? absl::OkStatus() : CannotWrite();
}

absl::Status NewFile::Append(std::string_view bytes) {
  if (unwritten_.size() + bytes.size() < kMostUnwritten) {
    unwritten_ += bytes;
    return absl::OkStatus();
  }
  return Write(bytes);
}

absl::Status NewFile::Write(std::string_view bytes) {
  if (!WriteAll(file_.number(), unwritten_) || !WriteAll(file_.number(), bytes))
    return CannotWrite();
  size_ += std::ssize(unwritten_) + std::ssize(bytes);
  unwritten_.clear();
  // The disk then works beside us, and Commit has little left to wait for.
  if (kind_ != Kind::kCopied && size_ - on_their_way_ >= kWriteBackBytes) {
    sync_file_range(file_.number(), on_their_way_, size_ - on_their_way_, SYNC_FILE_RANGE_WRITE);
    on_their_way_ = size_;
  }
  return absl::OkStatus();
}

absl::Status NewFile::Copy() const {
  const Descriptor to(path_ == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path_.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
  if (!to || lseek(file_.number(), 0, SEEK_SET) != 0) return CannotWrite();
  std::string bytes(kMostUnwritten, '\0');
  while (const ssize_t size = ReadSome(file_.number(), bytes)) {
    if (size < 0 || !WriteAll(to.number(), {bytes.data(), static_cast<size_t>(size)}))
      return CannotWrite();
  }
  return absl::OkStatus();
}

absl::Status NewFile::Commit(std::string_view last) {
  CURVESUM_RETURN_IF_ERROR(Write(last));
  if (kind_ == Kind::kCopied) return Copy();
  const std::string own = absl::StrCat("/proc/self/fd/", file_.number());
  if (fsync(file_.number()) != 0 ||
      (!has_temporary_name_ &&
       linkat(AT_FDCWD, own.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0))
    return CannotWrite();
  has_temporary_name_ = true;
  // Unlike rename, link does not replace a file that has appeared meanwhile.
  const auto name = kind_ == Kind::kPrivate ? link : rename;
  return name(temporary_.c_str(), path_.c_str()) == 0 ? absl::OkStatus() : CannotWrite();
}

}  // namespace curvesum
