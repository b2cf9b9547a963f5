#ifndef CURVESUM_VERIFY_DIFF_CAUSES_H_
#define CURVESUM_VERIFY_DIFF_CAUSES_H_

#include "absl/status/status.h"
#include "curvesum/verify/diff/changed_rows.h"
#include "curvesum/verify/diff/remedy_trial.h"
#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// Looks at a sample of the changed rows for what explains many of them at once, such as a spelling
// or a time zone. It sets the findings of `result`, which is the table's, with the column that
// differs most often first. A finding has flags only if they make all its pairs equal and are safe.
absl::Status FindCauses(const ChangedRows& changed, const ComparedTable& table, DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_CAUSES_H_
