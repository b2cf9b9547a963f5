// Checks of what the user asked for, which several commands make.

#ifndef CURVESUM_CLI_CHECKS_H_
#define CURVESUM_CLI_CHECKS_H_

#include <string_view>

#include "absl/status/status.h"
#include "curvesum/cli/requests.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// Refuses a file that is named like a table, unless the user gave its format.
absl::Status CheckNameFitsFormat(const InputRequest& request, std::string_view path);

// Warns about the suites that exist only for compatibility.
void WarnIfWeak(Suite suite);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_CHECKS_H_
