// `curvesum diff` for two whole databases, or for folders that are compared file by file.

#ifndef CURVESUM_VERIFY_DIFF_TABLES_H_
#define CURVESUM_VERIFY_DIFF_TABLES_H_

#include <array>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// Whether either side stands for all the tables of a database, or both are folders and one has
// files that are not named as parts.
bool HaveManyTables(const std::array<DiffSide, 2>& sides);

// Diff for each table in turn. A table on only one side is a difference.
absl::StatusOr<std::vector<DiffResult>> DiffTables(const std::array<DiffSide, 2>& sides,
                                                   const DiffOptions& options, Control& control,
                                                   DiffListener& listener);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_TABLES_H_
