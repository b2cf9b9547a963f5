#ifndef CURVESUM_CLI_INPUT_TABLE_COLUMNS_H_
#define CURVESUM_CLI_INPUT_TABLE_COLUMNS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/table/head.h"
#include "curvesum/hash/internal/record_layout.h"
#include "curvesum/hash/value_type.h"

namespace curvesum::cli {

// A column that goes into the records.
struct Column {
  internal::FieldWriter field;
  size_t cell;  // Its place in a row of the file.
  ValueType type;
};

// Applies --rename, and then --columns, --exclude-columns and --type, which may call a renamed
// column by either name. The result is in the order of a record's fields.
absl::StatusOr<std::vector<Column>> ChooseColumns(const TableHead& head,
                                                  const TableOptions& options);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_TABLE_COLUMNS_H_
