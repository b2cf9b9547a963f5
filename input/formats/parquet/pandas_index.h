// The index of a data frame, as pandas saves it in a Parquet file.

#ifndef CURVESUM_INPUT_FORMATS_PARQUET_PANDAS_INDEX_H_
#define CURVESUM_INPUT_FORMATS_PARQUET_PANDAS_INDEX_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "arrow/array.h"
#include "arrow/result.h"

namespace curvesum::input {

// One level of the index. It is either a column of the file or a range.
struct IndexLevel {
  struct Range {
    int64_t start;
    int64_t stop;
    int64_t step;

    uint64_t size() const;
    // The values of `count` rows, from row `first` on.
    arrow::Result<std::shared_ptr<arrow::Array>> Values(uint64_t first, int64_t count) const;
  };

  std::optional<std::string> name;
  std::string field;  // The name of its column. A range has the one that pandas would give it.
  std::optional<Range> range = {};
  // Whether it is the only level with no name, and has integers. Periods and categories, which a
  // file stores as integers too, are data.
  bool numbers_the_rows = false;
};

// `metadata` is the footer's value for the key `pandas`. The result is none if that is malformed.
std::optional<std::vector<IndexLevel>> ReadPandasIndex(std::string_view metadata);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_PARQUET_PANDAS_INDEX_H_
