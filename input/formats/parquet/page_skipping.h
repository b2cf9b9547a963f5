#ifndef CURVESUM_INPUT_FORMATS_PARQUET_PAGE_SKIPPING_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_PAGE_SKIPPING_H_

#include <cstdint>
#include <functional>
#include <memory>

#include "arrow/io/interfaces.h"
#include "parquet/file_reader.h"
#include "parquet/metadata.h"
#include "parquet/properties.h"

namespace curvesum::input {

// Which pages of one column of a row group are read. Each value must be a row.
struct PageChoice {
  std::function<bool(int64_t first_row, int64_t rows)> keeps;
  // So far, as the reader has come to each page.
  int64_t rows_seen = 0;
  int64_t rows_skipped = 0;
};

// A reader of the file that passes over pages, and reads little more than their headers. It needs
// no page index, which most writers leave out. choice_of(column) is null for a column that is read
// whole.
std::unique_ptr<parquet::ParquetFileReader> OpenSkippingPages(
    const std::shared_ptr<arrow::io::RandomAccessFile>& file,
    const parquet::ReaderProperties& properties,
    const std::shared_ptr<parquet::FileMetaData>& metadata,
    std::function<PageChoice*(int column)> choice_of);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_PAGE_SKIPPING_H_
