#ifndef CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_
#define CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_

#include "absl/status/status.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/job.h"

namespace curvesum::verify {

// Compares one table. `result` has what is known before it is read, and gets the rest. This calls
// the listener's Begin and Show, but not its End.
absl::Status DiffTable(const Comparison& table, int threads, Control& control,
                       DiffListener& listener, DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_
