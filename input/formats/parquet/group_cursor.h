#ifndef CURVESUM_INPUT_FORMATS_PARQUET_GROUP_CURSOR_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_GROUP_CURSOR_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/formats/parquet/arrow_file.h"
#include "curvesum/input/formats/parquet/pandas_index.h"
#include "curvesum/input/source.h"
#include "curvesum/input/typed/typed_table.h"
#include "parquet/arrow/reader.h"
#include "parquet/file_reader.h"
#include "parquet/metadata.h"
#include "parquet/properties.h"

namespace curvesum::input {

inline constexpr int64_t kMostBatchRows = 4096;

// An open file, and what is selected of it.
struct ParquetSelection {
  std::shared_ptr<RandomAccess> bytes;
  parquet::ReaderProperties properties = parquet::ReaderProperties();
  std::shared_ptr<parquet::FileMetaData> metadata = {};
  std::vector<int> leaves = {};                 // Of the selected fields.
  std::optional<IndexLevel::Range> range = {};  // If there is one, it is the last column.
  std::vector<uint64_t> rows_before_groups = {};
  std::unique_ptr<GroupFiles> group_files = {};  // For the leaves.

  std::unique_ptr<parquet::ParquetFileReader> Plain(ArrowFile file) const;
  // It reads through `source`, if there is one.
  absl::StatusOr<std::unique_ptr<parquet::arrow::FileReader>> NewReader(
      int64_t batch_rows, std::unique_ptr<parquet::ParquetFileReader> source = nullptr) const;
};

// Reads the wanted parts of a row group. A part is a fixed number of the file's rows. The selection
// must outlive the cursor.
absl::StatusOr<std::unique_ptr<Cursor>> OpenRowGroup(const ParquetSelection& selection, int group,
                                                     const ReadOptions& options);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_GROUP_CURSOR_H_
