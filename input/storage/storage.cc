#include "curvesum/input/storage/storage.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "curvesum/base/status.h"
#include "curvesum/input/storage/bucket_storage.h"
#include "curvesum/input/storage/disk_file.h"
#include "curvesum/input/storage/names.h"

namespace curvesum::input {
namespace {

class Disk final : public Storage {
 public:
  absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& folder) override {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error); !error && entry != end(entry);
         entry.increment(error)) {
      names.push_back(entry->path().filename());
    }
    if (error) return absl::ErrnoToStatus(error.value(), "cannot list the folder");
    std::ranges::sort(names);
    return names;
  }

  absl::StatusOr<Entry> Examine(const std::string& path, Links links) override {
    if (path == kStandardInput || path.find('\0') != std::string::npos) return Entry();
    struct stat about = {};
    if ((links == Links::kFollow ? stat : lstat)(path.c_str(), &about) != 0)
      return absl::ErrnoToStatus(errno, "cannot open");
    return Entry{KindOf(about.st_mode), static_cast<uint64_t>(about.st_size)};
  }

  std::string Resolved(const std::string& path) const override {
    std::error_code error;
    return std::filesystem::canonical(path, error);
  }

  absl::StatusOr<std::unique_ptr<File>> Open(const std::string& path,
                                             FileOptions options) override {
    return OpenDiskFile(path, std::move(options));
  }

 private:
  static Entry::Kind KindOf(mode_t mode) {
    if (S_ISREG(mode)) return (mode & S_IXUSR) != 0 ? Entry::Kind::kExecutable : Entry::Kind::kFile;
    if (S_ISLNK(mode)) return Entry::Kind::kLink;
    return S_ISDIR(mode) ? Entry::Kind::kFolder : Entry::Kind::kOther;
  }
};

}  // namespace

absl::StatusOr<std::shared_ptr<Storage>> Storage::Of(const std::string& name, Control* control) {
  if (NamesABucket(name)) return OpenBucketStorage(name, control);
  return std::make_shared<Disk>();
}

absl::StatusOr<std::unique_ptr<File>> File::Open(const std::string& name, FileOptions options) {
  CURVESUM_ASSIGN_OR_RETURN(const std::shared_ptr<Storage> storage, Storage::Of(name));
  return storage->Open(name, std::move(options));
}

}  // namespace curvesum::input
