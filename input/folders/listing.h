#ifndef CURVESUM_INPUT_FOLDERS_LISTING_H_
#define CURVESUM_INPUT_FOLDERS_LISTING_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace curvesum::input {

// The names in a folder, sorted.
absl::StatusOr<std::vector<std::string>> NamesInFolder(const std::string& path);

// One file of a table that lies in a folder.
struct PartFile {
  std::string path;  // Relative to the folder.
  uint64_t bytes = 0;
  // The columns that the names of the folders above it give, with their values or NULL.
  std::vector<std::pair<std::string, std::optional<std::string>>> partitions = {};
};

// Gives `visit` each part below `folder` in order, until it fails. It refuses the folder of a
// Delta, Iceberg or Hudi table.
absl::Status ForEachPartFile(const std::string& folder,
                             const std::function<absl::Status(PartFile)>& visit);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_LISTING_H_
