// The layout of the three structures of Arrow's C data and stream interfaces, which is frozen.
//
// No Arrow library reads them for us. conda-forge has no C build of nanoarrow, and its Python
// package (0.9) refuses a Polars frame with a column of nulls and crashes on exporting string
// views.

#ifndef CURVESUM_TABLE_ARROW_ABI_H_
#define CURVESUM_TABLE_ARROW_ABI_H_

#include <cstdint>
#include <string_view>

namespace curvesum::table {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;  // or -1 if unknown
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

// The key of a field's metadata that names its extension type.
inline constexpr std::string_view kExtensionKey = "ARROW:extension:name";

// Our own extensions, for the twelve bytes of two Parquet types that Arrow cannot hold exactly.
inline constexpr std::string_view kParquetTimestampExtension = "curvesum.parquet.int96";
inline constexpr std::string_view kParquetIntervalExtension = "curvesum.parquet.interval";

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_ABI_H_
