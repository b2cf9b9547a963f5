#ifndef CURVESUM_VERIFY_MANIFEST_DIGEST_OPERAND_H_
#define CURVESUM_VERIFY_MANIFEST_DIGEST_OPERAND_H_

#include <span>

#include "absl/status/statusor.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/verify/job/operand.h"
#include "curvesum/verify/manifest/digest.h"
#include "curvesum/verify/manifest/summary.h"

namespace curvesum::verify {

// DigestSource for a table that a Job has opened, with its name before each error and warning. The
// own types of `other_side` are applied where they carry over.
absl::StatusOr<DigestResult> DigestOperand(const Operand& operand, const MultisetSum& empty,
                                           const DigestOptions& options,
                                           std::span<const ColumnSummary> other_side = {});

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_DIGEST_OPERAND_H_
