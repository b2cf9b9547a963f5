// Errors give the cause, but not the path.

#ifndef CURVESUM_BASE_SECRET_FILES_H_
#define CURVESUM_BASE_SECRET_FILES_H_

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "curvesum/base/descriptor.h"

namespace curvesum {

// Writes a new file that only its owner can read, whole or not at all. Fails if `path` exists.
absl::Status CreateSecretFile(const std::string& path, std::string_view bytes);

// The same for a file that comes in pieces. It gets its name only once it is whole.
class NewPrivateFile {
 public:
  // Fails if `path` exists, or its folder takes no new file.
  static absl::Status RequirePossible(const std::string& path);

  explicit NewPrivateFile(std::string path) : path_(std::move(path)) {}
  NewPrivateFile(const NewPrivateFile&) = delete;
  NewPrivateFile& operator=(const NewPrivateFile&) = delete;
  ~NewPrivateFile();

  absl::Status Append(std::string_view bytes);
  absl::Status Commit();

 private:
  absl::Status Flush();

  std::string path_;
  std::string temporary_;  // Beside it.
  Descriptor file_;
  std::string unwritten_;
};

// Fails unless only the owner of the open file can read or write it.
absl::Status RequirePrivate(int descriptor);

// All of a small file or pipe, which must be private. It leaves no other copy in memory.
absl::StatusOr<std::string> ReadKeyFile(const std::string& path);

// Keeps this process's memory out of core dumps, and from debuggers of the same user.
void ForbidCoreDumps();

}  // namespace curvesum

#endif  // CURVESUM_BASE_SECRET_FILES_H_
