// Pairs the columns of two sides whose names differ only loosely, as OrderId and order_id do.

#ifndef CURVESUM_VERIFY_DIFF_COLUMN_NAMES_H_
#define CURVESUM_VERIFY_DIFF_COLUMN_NAMES_H_

#include <array>

#include "curvesum/input/options/flags.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/operand.h"

namespace curvesum::verify {

// The flags by which `own` is read, once `other` has been opened with the columns `theirs`. They
// give its columns the other's names. A sketch cannot be renamed, so a rename that was meant for
// one is turned round.
input::Flags FlagsOpposite(const Operand& own, const Operand& other, const input::Schema& theirs);

// Tells `result` which names were paired, and warns of those that are alike but could not be.
void ReportPairedColumns(const std::array<input::Schema, 2>& schemas, DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_COLUMN_NAMES_H_
