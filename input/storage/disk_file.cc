#include "curvesum/input/storage/disk_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/strings/str_cat.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

// A pipe's usual 64 KiB would make its writer sleep several times for each block that we read.
constexpr int kPipeBytes = 1 << 20;

bool operator==(const timespec& a, const timespec& b) {
  return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

absl::Status Changed(std::string_view how) {
  return absl::DataLossError(absl::StrCat(
      "the file was ", how, " while it was read; try again when nothing writes to it"));
}

absl::Status CannotCopy() {
  return absl::ErrnoToStatus(errno, "cannot keep a copy in a temporary file (see TMPDIR)");
}

absl::StatusOr<size_t> ReadSomeAt(const Descriptor& file, uint64_t offset, std::span<char> out) {
  const ssize_t size = pread(file.number(), out.data(), out.size(), static_cast<off_t>(offset));
  if (size < 0) return absl::ErrnoToStatus(errno, "cannot read");
  if (size == 0) return Changed("truncated");
  return size;
}

class DiskBytes final : public RandomAccess {
 public:
  DiskBytes(Descriptor file, uint64_t size) : file_(std::move(file)), size_(size) {}

  uint64_t size() const override { return size_; }

  absl::Status ReadAt(uint64_t offset, std::span<char> out) override {
    for (size_t done = 0; done < out.size();) {
      CURVESUM_ASSIGN_OR_RETURN(const size_t size,
                                ReadSomeAt(file_, offset + done, out.subspan(done)));
      done += size;
    }
    return absl::OkStatus();
  }

 private:
  Descriptor file_;
  uint64_t size_;
};

class DiskFile final : public File {
 public:
  explicit DiskFile(FileOptions options) : options_(std::move(options)) {}
  absl::Status Start(const std::string& path);

  std::unique_ptr<ByteStream> NewStream() override;
  absl::StatusOr<std::string_view> Peek(size_t size) override;

  bool is_seekable() const override { return is_regular() && start_ == 0; }
  absl::StatusOr<std::shared_ptr<RandomAccess>> Seekable() override;
  bool can_be_read_again() const override { return is_regular() || options_.spool; }

  int descriptor() const override { return is_seekable() ? descriptor_.number() : -1; }
  bool Is(const std::string& path) const override;
  mode_t permissions() const override {
    return is_regular() ? (opened_.st_mode & DEFFILEMODE) | S_IRUSR | S_IWUSR : DEFFILEMODE;
  }
  absl::StatusOr<Change> CheckForChange() const override;

 private:
  class Stream;

  absl::StatusOr<size_t> ReadAt(uint64_t offset, std::span<char> out);
  absl::StatusOr<size_t> ReadAgain(uint64_t offset, std::span<char> out) const;
  absl::Status Spool(std::string_view bytes);
  bool is_regular() const { return S_ISREG(opened_.st_mode); }

  Descriptor descriptor_;
  Descriptor spool_;
  std::string head_;  // What Peek has read.
  FileOptions options_;
  struct stat opened_ = {};
  uint64_t start_ = 0;   // Standard input may stand in the middle of a file.
  uint64_t length_ = 0;  // Of what has been read so far.
  bool ended_ = false;
};

class DiskFile::Stream final : public ByteStream {
 public:
  explicit Stream(DiskFile& file) : file_(file) {}

  absl::StatusOr<size_t> Read(std::span<char> out) override {
    absl::StatusOr<size_t> got = file_.ReadAt(offset_, out);
    offset_ += got.value_or(0);
    if (const auto& progress = file_.options_.progress) {
      progress(offset_, file_.is_regular() ? file_.opened_.st_size : 0);
    }
    return got;
  }

 private:
  DiskFile& file_;
  uint64_t offset_ = 0;
};

absl::Status DiskFile::Start(const std::string& path) {
  if (path.find('\0') != std::string::npos) {  // The system would open another file.
    return absl::InvalidArgumentError("cannot open: the name holds a NUL");
  }
  const int number = path == kStandardInput ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY);
  descriptor_ = Descriptor(number);
  if (number < 0 || fstat(number, &opened_) != 0) {
    return absl::ErrnoToStatus(errno, "cannot open");
  }
  if (is_regular()) start_ = std::max<off_t>(lseek(number, 0, SEEK_CUR), 0);
  // Fails, harmlessly, on anything but a pipe and where the user's quota is used up.
  if (!is_regular()) fcntl(number, F_SETPIPE_SZ, kPipeBytes);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<RandomAccess>> DiskFile::Seekable() {
  Descriptor own(fcntl(descriptor_.number(), F_DUPFD_CLOEXEC, 0));
  if (!own) return absl::ErrnoToStatus(errno, "cannot open");
  return std::make_shared<DiskBytes>(std::move(own), opened_.st_size);
}

std::unique_ptr<ByteStream> DiskFile::NewStream() { return std::make_unique<Stream>(*this); }

absl::StatusOr<std::string_view> DiskFile::Peek(size_t size) {
  if (head_.size() < size && !ended_) {
    std::string head = head_;
    head.resize(size);
    while (length_ < size && !ended_)
      CURVESUM_RETURN_IF_ERROR(ReadAt(length_, std::span(head).subspan(length_)).status());
    head_ = head.substr(0, length_);
  }
  return std::string_view(head_).substr(0, size);
}

absl::StatusOr<size_t> DiskFile::ReadAt(uint64_t offset, std::span<char> out) {
  if (offset < length_) return ReadAgain(offset, out.first(std::min(out.size(), length_ - offset)));
  if (ended_) return 0;
  const ssize_t size = ReadSome(descriptor_.number(), out);
  if (size < 0) {
    return absl::ErrnoToStatus(errno,
                               errno == EBADF ? "cannot read, since it is closed" : "cannot read");
  }
  if (options_.spool && !is_regular())
    CURVESUM_RETURN_IF_ERROR(Spool({out.data(), out.data() + size}));
  length_ += size;
  ended_ = size == 0;
  return size;
}

absl::StatusOr<size_t> DiskFile::ReadAgain(uint64_t offset, std::span<char> out) const {
  // A later reading of a file goes to the disk, so that it sees a change.
  if (offset < head_.size() && (!is_regular() || (length_ == head_.size() && !ended_)))
    return head_.copy(out.data(), out.size(), offset);
  if (!is_regular() && !spool_) return absl::FailedPreconditionError("it can be read only once");
  return ReadSomeAt(spool_ ? spool_ : descriptor_, start_ + offset, out);
}

absl::Status DiskFile::Spool(std::string_view bytes) {
  if (!spool_) {
    CURVESUM_ASSIGN_OR_RETURN(spool_, OpenTemporaryFile());
  }
  return WriteAll(spool_.number(), bytes) ? absl::OkStatus() : CannotCopy();
}

absl::StatusOr<File::Change> DiskFile::CheckForChange() const {
  if (!is_regular()) return Change::kNone;
  struct stat now = {};
  if (fstat(descriptor_.number(), &now) != 0) return absl::ErrnoToStatus(errno, "cannot read");
  if (now.st_size == opened_.st_size) {
    if (!(now.st_mtim == opened_.st_mtim)) return Changed("overwritten");
    return now.st_ctim == opened_.st_ctim ? Change::kNone : Change::kStatus;
  }
  if (now.st_size < opened_.st_size || std::cmp_less(now.st_size, start_ + length_)) {
    return Changed("truncated");
  }
  // The end came too early, so the file was shorter for a time.
  if (ended_ && std::cmp_less(start_ + length_, opened_.st_size)) return Changed("overwritten");
  return Change::kGrew;
}

bool DiskFile::Is(const std::string& path) const {
  struct stat other = {};
  return is_regular() && stat(path.c_str(), &other) == 0 && other.st_dev == opened_.st_dev &&
         other.st_ino == opened_.st_ino;
}

}  // namespace

absl::StatusOr<std::unique_ptr<File>> OpenDiskFile(const std::string& path, FileOptions options) {
  auto file = std::make_unique<DiskFile>(std::move(options));
  CURVESUM_RETURN_IF_ERROR(file->Start(path));
  return file;
}

absl::StatusOr<std::shared_ptr<RandomAccess>> CopyToDisk(ByteStream& stream) {
  CURVESUM_ASSIGN_OR_RETURN(Descriptor copy, OpenTemporaryFile());
  std::string bytes(size_t{256} << 10, '\0');
  for (uint64_t total = 0;;) {
    CURVESUM_ASSIGN_OR_RETURN(const size_t size, stream.Read(bytes));
    if (size == 0) return std::make_shared<DiskBytes>(std::move(copy), total);
    if (!WriteAll(copy.number(), {bytes.data(), size})) return CannotCopy();
    total += size;
  }
}

}  // namespace curvesum::input
