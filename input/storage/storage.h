#ifndef CURVESUM_INPUT_STORAGE_STORAGE_H_
#define CURVESUM_INPUT_STORAGE_STORAGE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/base/interface.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::input {

// Where files and folders lie: on this machine, or in one bucket, whose paths are its URLs. Any
// thread may call it. Errors give the cause but not the path.
class Storage : public Interface {
 public:
  struct Entry {
    enum class Kind : uint8_t { kFile, kExecutable, kFolder, kLink, kOther };

    Kind kind = Kind::kOther;
    uint64_t bytes = 0;

    bool is_folder() const { return kind == Kind::kFolder; }
    bool is_file() const { return kind == Kind::kFile || kind == Kind::kExecutable; }
  };
  enum class Links : uint8_t { kFollow, kKeep };

  // The one that holds what the user has named. For a bucket this goes to the network, and looks at
  // the object, or lists the folder, once and for all. `control` can stop any wait for a bucket,
  // and must outlive the storage and its files.
  static absl::StatusOr<std::shared_ptr<Storage>> Of(const std::string& name,
                                                     Control* control = nullptr);

  // The names in a folder, sorted.
  virtual absl::StatusOr<std::vector<std::string>> NamesIn(const std::string& folder) = 0;
  virtual absl::StatusOr<Entry> Examine(const std::string& path, Links links = Links::kFollow) = 0;
  // The path without links or a last slash, so that what lies above it can be read from it. It is
  // empty if there is none.
  virtual std::string Resolved(const std::string& path) const = 0;

  virtual absl::StatusOr<std::unique_ptr<File>> Open(const std::string& path,
                                                     FileOptions options = {}) = 0;

  // For one of many files that are read together. Its CheckForChange may then miss what only
  // CheckParts finds, for all below `folder` that were ever opened so.
  virtual absl::StatusOr<std::unique_ptr<File>> OpenPart(const std::string& path) {
    return Open(path);
  }
  virtual absl::Status CheckParts(const std::string& /*folder*/) { return absl::OkStatus(); }
  // How many parts are worth opening and prefetching before their turn.
  virtual size_t parts_ahead() const { return 0; }
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_STORAGE_STORAGE_H_
