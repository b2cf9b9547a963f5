// Guards against mistakes that several commands share.

#ifndef CURVESUM_CLI_GUARDS_H_
#define CURVESUM_CLI_GUARDS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/progress.h"
#include "curvesum/hash/suite.h"
#include "curvesum/verify/job/readings.h"
#include "curvesum/verify/job/recipe.h"

namespace curvesum::cli {

// The sources that `name` stands for in `digest` and `point`. It refuses a file that would be
// unsafe as lines, unless the user gave its format. An error begins with the name.
absl::StatusOr<std::vector<verify::Reading>> FindReadings(const std::string& name,
                                                          const verify::GivenFlags& flags,
                                                          Progress& progress);

// Warns, once in a run, about the suites that exist only for compatibility.
void WarnIfWeak(Suite suite);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_GUARDS_H_
