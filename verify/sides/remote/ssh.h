// The two ends of a diff over ssh.

#ifndef CURVESUM_VERIFY_SIDES_REMOTE_SSH_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_SSH_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/remote/ssh_address.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// The dataset or sketch that an ssh:// URL stands for.
absl::StatusOr<Side> OpenOverSsh(const std::string& url, const input::Flags& flags,
                                 const SshOptions& ssh, MemoryLimits memory, Control& control);

// The job of `curvesum remote`, which takes over standard input and output.
absl::Status ServeStandardStreams();

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_SSH_H_
