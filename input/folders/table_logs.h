// Folders in which a log, and not the listing, says which files belong to the table.

#ifndef CURVESUM_INPUT_FOLDERS_TABLE_LOGS_H_
#define CURVESUM_INPUT_FOLDERS_TABLE_LOGS_H_

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/storage/storage.h"

namespace curvesum::input {

// Fails if `folder`, which has these names in it, is that of a Delta, Iceberg, Hudi or
// transactional Hive table.
absl::Status RefuseTableWithALog(Storage& storage, const std::string& folder,
                                 std::span<const std::string> names);

// Looks for logs in the folders above others. It lists each once, however many lie below it.
class LogFinder {
 public:
  // Fails if `folder` is such a table's `data` folder, or one of its partitions. For a partition of
  // Spark's streaming output, it gives the path of the log.
  absl::StatusOr<std::optional<std::string>> LogAbove(Storage& storage, const std::string& folder);

 private:
  std::map<std::string, bool> has_spark_log_;  // For each folder that was not refused.
};

// The folder of Spark's streaming log.
inline constexpr const char* kSparkLog = "_spark_metadata";

// The names, without their folders, of the files that the log at this path has committed.
absl::StatusOr<std::set<std::string>> CommittedFiles(Storage& storage, const std::string& log);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FOLDERS_TABLE_LOGS_H_
