// The top of a table: a `sep=` line, the lines to skip, the delimiter and the header.

#ifndef CURVESUM_CLI_INPUT_TABLE_HEAD_H_
#define CURVESUM_CLI_INPUT_TABLE_HEAD_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/table/row_reader.h"

namespace curvesum::cli {

struct TableHead {
  Dialect dialect = {};
  std::vector<std::string> names = {};  // None if the input has no row at all, not even a header.
  uint64_t names_line = 0;              // Of the header, or else of the row that set their number.
  uint64_t lines = 0;                   // How many were taken from the source.
};

// Leaves `source` at the rows of data. It looks `step` bytes ahead at first, which changes nothing
// in the result. Errors give the line.
absl::StatusOr<TableHead> ReadHead(PeekSource& source, const InputOptions& options, size_t step);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_HEAD_H_
