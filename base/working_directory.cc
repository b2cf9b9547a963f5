#include "curvesum/base/working_directory.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "absl/status/status.h"

namespace curvesum {

absl::Status ReturnToUserDirectory(std::string_view program_path) {
  const char* directory = std::getenv("BUILD_WORKING_DIRECTORY");
  if (directory == nullptr) return absl::OkStatus();

  std::error_code unknown;  // A directory that has no name is no runfiles tree.
  const std::filesystem::path tree = std::filesystem::current_path(unknown).parent_path();
  if (tree.filename() != std::filesystem::path(program_path).filename().concat(".runfiles")) {
    return absl::OkStatus();
  }
  if (chdir(directory) != 0) {
    return absl::ErrnoToStatus(errno, "cannot enter $BUILD_WORKING_DIRECTORY");
  }
  return absl::OkStatus();
}

}  // namespace curvesum
