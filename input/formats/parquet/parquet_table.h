#ifndef CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// Writes a copy of a file in which some columns have new values, which are text.
class ParquetRewriter : public Interface {
 public:
  // Takes the next cells: for each row group in turn, all of one column and then of the next. One
  // call stays within such a run. A NULL points nowhere.
  virtual absl::Status Append(std::span<const std::string_view> cells) = 0;
  virtual absl::Status Finish() = 0;
};

struct ParquetChanges {
  std::vector<std::string> columns = {};  // As the file spells them. None is nested.
  bool adds_nulls = false;                // Whether a cell that had a value may get none.
  std::function<absl::Status(std::string_view bytes)> write;
  std::function<void(uint64_t done, uint64_t size)> progress = {};
};

// What the plugin exports.
struct ParquetPlugin {
  absl::StatusOr<std::unique_ptr<TypedTable>> (*open)(std::shared_ptr<RandomAccess>, bool narrow);
  absl::StatusOr<std::unique_ptr<ParquetRewriter>> (*rewrite)(std::shared_ptr<RandomAccess>,
                                                              ParquetChanges);
};

// What it gives may outlive it.
class ParquetFile {
 public:
  // Parquet is read from its end, so a pipe or a packed file is copied to a temporary file first.
  static absl::StatusOr<ParquetFile> Open(File& file);

  // `narrow` is as in InputOptions.
  absl::StatusOr<std::unique_ptr<TypedTable>> OpenTable(bool narrow = false) const;
  absl::StatusOr<std::unique_ptr<ParquetRewriter>> Rewrite(ParquetChanges changes) const;

 private:
  ParquetFile(const ParquetPlugin& plugin, std::shared_ptr<RandomAccess> bytes)
      : plugin_(&plugin), bytes_(std::move(bytes)) {}

  const ParquetPlugin* plugin_;
  std::shared_ptr<RandomAccess> bytes_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_
