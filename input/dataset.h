#ifndef CURVESUM_INPUT_DATASET_H_
#define CURVESUM_INPUT_DATASET_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/bytes/file.h"
#include "curvesum/input/options.h"
#include "curvesum/input/source.h"

namespace curvesum::input {

// What a dataset tells about itself before any flag is applied.
struct Survey {
  enum class Kind : uint8_t { kFile, kFolder, kTable, kDatabase };

  Kind kind = Kind::kFile;
  // For a folder: the extension of all its files, if it is a table's, and the columns that the
  // names of its folders give.
  std::string extension = {};
  std::vector<std::string> partition_columns = {};
};

struct TableOutline {
  std::string name;
  std::vector<std::string> columns;  // As the table spells them.
};

// What a user's name stands for: a file or pipe, a folder, a database, or one of its tables. Errors
// do not give its name.
class Dataset {
 public:
  // An existing path wins over a URL. For a URL, this connects and starts the snapshot.
  static absl::StatusOr<std::unique_ptr<Dataset>> Find(const std::string& name,
                                                       FileOptions options);
  static bool NamesADatabase(const std::string& name);

  // Never a database.
  static absl::StatusOr<std::unique_ptr<Dataset>> AtPath(const std::string& path,
                                                         FileOptions options);

  Dataset() = default;
  Dataset(const Dataset&) = delete;
  Dataset& operator=(const Dataset&) = delete;
  virtual ~Dataset() = default;

  // A path as it was given, or a URL without its secrets.
  virtual std::string name() const = 0;
  virtual Survey::Kind kind() const = 0;
  // It may list a folder.
  virtual Survey TakeSurvey() const { return {kind()}; }

  bool in_database() const {
    return kind() == Survey::Kind::kTable || kind() == Survey::Kind::kDatabase;
  }
  // Set for one table of a database.
  virtual std::optional<std::string> table() const { return std::nullopt; }
  // Null unless it is a file or a pipe that has not been opened as a source.
  virtual File* file() { return nullptr; }

  // These two are for a database. Its tables share its connection, and are read one at a time.
  virtual absl::StatusOr<std::vector<TableOutline>> Tables(const DatabaseOptions& options);
  virtual absl::StatusOr<std::unique_ptr<Dataset>> Table(const std::string& name);

  // May be called once, with options that CheckOptions accepts. A database needs a query.
  // `threads` are for a source that has to be read before its columns are known.
  virtual absl::StatusOr<std::unique_ptr<Source>> Open(const InputOptions& options,
                                                       int threads) = 0;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATASET_H_
