#ifndef CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// What the plugin exports. The table takes over the descriptor, which is that of a regular file.
// `narrow` is as in InputOptions.
using ParquetPlugin = absl::StatusOr<std::unique_ptr<TypedTable>>(int descriptor, bool narrow);

// Parquet is read from its end, so a pipe or a packed file is copied to a temporary file first.
absl::StatusOr<std::unique_ptr<TypedTable>> OpenParquetTable(File& file, bool narrow);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_PARQUET_TABLE_H_
