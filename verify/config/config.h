// The config file of `diff`, whose keys are the names of flags.

#ifndef CURVESUM_VERIFY_CONFIG_CONFIG_H_
#define CURVESUM_VERIFY_CONFIG_CONFIG_H_

#include <array>
#include <string>

#include "absl/status/status.h"
#include "curvesum/verify/job/diff_flags.h"
#include "curvesum/verify/job/operand.h"

namespace curvesum::verify {

// Puts the file's flags in `arguments`, and gives its sources to the operands that have no name.
// An error begins with the path, and gives the line.
absl::Status ReadConfig(const std::string& path, DiffArguments& arguments,
                        std::array<Operand, 2>& operands);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_CONFIG_CONFIG_H_
