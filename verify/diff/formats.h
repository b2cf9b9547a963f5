#ifndef CURVESUM_VERIFY_DIFF_FORMATS_H_
#define CURVESUM_VERIFY_DIFF_FORMATS_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/job/recipe.h"

namespace curvesum::verify {

// Whether `flags` would give other columns or values than `stored` does.
bool ChangesTheValues(const Recipe& stored, const GivenFlags& flags);

// How one side of a diff is read. Its format comes from its flags, or else its name, or else the
// other side. If that is a sketch, its stored flags apply as they do in `check --against`.
absl::StatusOr<input::InputOptions> FormatOfSide(const DiffSide& side, const DiffSide& other);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_FORMATS_H_
