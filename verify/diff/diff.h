// The job of `curvesum diff`.

#ifndef CURVESUM_VERIFY_DIFF_DIFF_H_
#define CURVESUM_VERIFY_DIFF_DIFF_H_

#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/job.h"

namespace curvesum::verify {

// Tells `listener` how each table of the job differs, once both sides have been read to their end.
// A table on only one side is a difference. Among many, one that cannot be read has an error in its
// result, and the others go on. `control` is the one that the sides were found with.
absl::StatusOr<std::vector<DiffResult>> Diff(const Job& job, Control& control,
                                             DiffListener& listener);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_DIFF_H_
