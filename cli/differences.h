#ifndef CURVESUM_CLI_DIFFERENCES_H_
#define CURVESUM_CLI_DIFFERENCES_H_

#include <string>
#include <vector>

#include "curvesum/cli/summary.h"

namespace curvesum::cli {

// What the counts and columns tell about a mismatch, as a few lines for the user.
std::vector<std::string> Differences(const Summary& expected, const Summary& found, bool table);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_DIFFERENCES_H_
