#ifndef CURVESUM_VERIFY_DIFF_NOTES_H_
#define CURVESUM_VERIFY_DIFF_NOTES_H_

#include <array>

#include "absl/status/status.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// Gives `result` its notes on the columns that the two sides share. With `strict` they count as
// differences, and it is an error if a side does not tell all that they need.
absl::Status AddNotes(const std::array<input::Schema, 2>& schemas, bool strict, DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_NOTES_H_
