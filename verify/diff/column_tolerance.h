#ifndef CURVESUM_VERIFY_DIFF_COLUMN_TOLERANCE_H_
#define CURVESUM_VERIFY_DIFF_COLUMN_TOLERANCE_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/side_reading.h"
#include "curvesum/verify/job/tolerance.h"

namespace curvesum::verify {

// A tolerance for one of the columns that are compared.
struct ColumnTolerance {
  size_t column;
  Tolerance tolerance;
  std::array<bool, 2> decimal_comma = {};  // Whether this side's cells still have one.
  std::array<std::optional<absl::TimeZone>, 2> zones = {};  // For times that no type has shifted.

  Quantity QuantityOf(size_t side, std::optional<std::string_view> cell) const;
  bool Allows(std::optional<std::string_view> left, std::optional<std::string_view> right) const {
    return tolerance.Allows(QuantityOf(0, left), QuantityOf(1, right));
  }
};

// For pairs of a column and its tolerance, of which the last for a column holds. The result is in
// the order of the columns. `table` has its schema and its key. Fails if one of them can have no
// meaning.
absl::StatusOr<std::vector<ColumnTolerance>> FindTolerances(
    std::span<const std::pair<std::string, std::string>> given, const DiffResult& table,
    const std::array<SideReading, 2>& readings);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_COLUMN_TOLERANCE_H_
