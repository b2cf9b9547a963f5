// The steps of a diff that come before any row. Each tells `result` what it has learned.

#ifndef CURVESUM_VERIFY_DIFF_OPENING_H_
#define CURVESUM_VERIFY_DIFF_OPENING_H_

#include <array>

#include "absl/status/statusor.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/diff_flags.h"
#include "curvesum/verify/job/operand.h"
#include "curvesum/verify/sides/columns.h"

namespace curvesum::verify {

// Opens both sides, each with its `threads`, and gives their schemas.
absl::StatusOr<std::array<input::Schema, 2>> OpenSides(const std::array<Operand, 2>& given,
                                                       std::array<int, 2> threads,
                                                       DiffResult& result);

// Fails if a comparison of the rows could not be trusted.
absl::StatusOr<ColumnComparison> CompareSchemas(const std::array<input::Schema, 2>& schemas,
                                                const DiffOptions& options, DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_OPENING_H_
