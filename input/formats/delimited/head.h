// The top of a table: a `sep=` line, the lines to skip, the delimiter and the header.

#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_HEAD_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_HEAD_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/formats/delimited/row_reader.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"

namespace curvesum::input {

struct TableHead {
  Dialect dialect = {};
  std::vector<std::string> names = {};  // None if the input has no row at all, not even a header.
  uint64_t names_line = 0;              // Of the header, or else of the row that set their number.
  uint64_t lines = 0;                   // How many were taken from the stream.
  bool sep_line_is_data = false;        // Whether the first row also looks like a `sep=` line.
};

// Leaves `stream` at the rows of data. It looks `step` bytes ahead at first, which changes nothing
// in the result. Errors give the line.
absl::StatusOr<TableHead> ReadHead(PeekStream& stream, const InputOptions& options, size_t step);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_HEAD_H_
