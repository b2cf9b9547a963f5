#ifndef CURVESUM_INPUT_FOLDERS_LISTING_H_
#define CURVESUM_INPUT_FOLDERS_LISTING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/folders/table_logs.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// One file of a table that lies in a folder.
struct PartFile {
  std::string path;  // Relative to the folder.
  uint64_t bytes = 0;
  // The columns that the names of the folders above it give, with their values or NULL.
  std::vector<std::pair<std::string, std::optional<std::string>>> partitions = {};
};

inline constexpr size_t kMaxPartFiles = 250'000;

// All that lies below a folder, in order, with paths that are relative to it.
struct FolderListing {
  std::vector<PartFile> files = {};  // Those that Spark and Hive would read.
  // What they would pass over, less empty markers. A folder's path ends in a slash.
  std::vector<std::string> bookkeeping = {};
  std::vector<std::string> hidden_data = {};  // Such as `_2024.csv`.
};

// It refuses a folder whose table cannot be told from its files, such as Delta's.
absl::StatusOr<FolderListing> ListFolder(Storage& storage, const std::string& folder);
absl::StatusOr<FolderListing> ListFolder(Storage& storage, const std::string& folder,
                                         LogFinder& logs);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_LISTING_H_
