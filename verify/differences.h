#ifndef CURVESUM_VERIFY_DIFFERENCES_H_
#define CURVESUM_VERIFY_DIFFERENCES_H_

#include <string>
#include <vector>

#include "curvesum/verify/summary.h"

namespace curvesum::verify {

// What the counts and columns tell about a mismatch, as a few lines for the user.
std::vector<std::string> Differences(const Summary& expected, const Summary& found, bool table);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFFERENCES_H_
