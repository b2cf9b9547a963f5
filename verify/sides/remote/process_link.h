#ifndef CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/sides/remote/link.h"

namespace curvesum::verify {

// It begins a line on the process's standard error that the user should see at once.
inline constexpr std::string_view kNotice = "on the remote side: ";

// Starts `command`, and links to its standard input and output. What it writes to standard error
// goes into the errors. It does not outlive the link.
absl::StatusOr<std::unique_ptr<Link>> StartLinkedProcess(const std::vector<std::string>& command,
                                                         Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_PROCESS_LINK_H_
