#ifndef CURVESUM_VERIFY_REPAIR_VALUES_H_
#define CURVESUM_VERIFY_REPAIR_VALUES_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/source.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {

// The values of a row, in the order of the compared columns.
using SqlRow = std::vector<SqlCell>;

// From the `exact` of input::RowDetails, for a row of this engine, or of a file if it is none.
SqlRow ExactRow(std::string_view exact, table::Engine engine);

// A column of the left side.
struct GivenColumn {
  input::SourceColumn source;
  std::optional<table::OwnType> carried_type;
  table::Engine engine;
  std::string charset;
};

// What `to` must hold so that it is compared as `compared`, which the left makes of `given`. That
// is the very value, or its plain counterpart in another type, and never a rounded one.
absl::StatusOr<SqlCell> NewValue(const GivenColumn& from, const SqlCell& given,
                                 table::Cell compared, const SqlTable& table,
                                 const ComparedColumn& to);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_VALUES_H_
