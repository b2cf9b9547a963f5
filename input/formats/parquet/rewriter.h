#ifndef CURVESUM_INPUT_FORMATS_PARQUET_REWRITER_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_REWRITER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "curvesum/input/formats/parquet/parquet_table.h"

namespace curvesum::input {

// As ParquetPlugin::rewrite.
absl::StatusOr<std::unique_ptr<ParquetRewriter>> NewParquetRewriter(
    std::shared_ptr<RandomAccess> bytes, ParquetChanges changes);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_REWRITER_H_
