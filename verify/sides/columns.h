// Which columns two sides share, and which of their types carry across.

#ifndef CURVESUM_VERIFY_SIDES_COLUMNS_H_
#define CURVESUM_VERIFY_SIDES_COLUMNS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/source.h"

namespace curvesum::verify {

struct ColumnComparison {
  input::Schema common;                               // On which the rows are compared.
  std::array<std::vector<std::string>, 2> only = {};  // The columns that only this side has.
  std::array<input::Adjustment, 2> adjustments = {};
  // False if no column is common, or if a side that cannot be adjusted has one that is not.
  bool rows_comparable = true;
  // A column whose types AreCounterparts, if there is one and neither side can be adjusted.
  std::optional<std::string> inexact = {};
  // Columns that might be counterparts, if this side is an old sketch of a database.
  std::array<std::vector<std::string>, 2> vague = {};

  bool differ() const { return !only[0].empty() || !only[1].empty(); }
};

// A table with no header has no rows either, and is taken to have the columns of the other. Fails
// if only one side is a table.
absl::StatusOr<ColumnComparison> CompareColumns(const std::array<input::Schema, 2>& schemas,
                                                std::array<bool, 2> adjustable, bool carry_types);

// Whether the columns are in the order of a record's fields, for a schema that came from outside.
bool IsWellFormed(const input::Schema& schema);

// The column with this normalized name, or null.
const input::SourceColumn* FindColumn(const input::Schema& schema, std::string_view name);

// The places of these columns in `schema`.
absl::StatusOr<std::vector<size_t>> FindKey(const input::Schema& schema,
                                            std::span<const std::string> names);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_COLUMNS_H_
