#ifndef CURVESUM_VERIFY_MANIFEST_MISMATCH_H_
#define CURVESUM_VERIFY_MANIFEST_MISMATCH_H_

#include <string>
#include <vector>

#include "curvesum/verify/manifest/summary.h"

namespace curvesum::verify {

// What the counts and columns tell about a mismatch, as a few lines for the user.
std::vector<std::string> ExplainMismatch(const Summary& expected, const Summary& found, bool table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_MISMATCH_H_
