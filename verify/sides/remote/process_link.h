#ifndef CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/sides/remote/link.h"

namespace curvesum::verify {

// Starts `command`, and links to its standard input and output. What it writes to standard error
// goes into the errors. It does not outlive the link.
absl::StatusOr<std::unique_ptr<Link>> StartLinkedProcess(const std::vector<std::string>& command,
                                                         Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_
