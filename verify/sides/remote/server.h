#ifndef CURVESUM_VERIFY_SIDES_REMOTE_SERVER_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_SERVER_H_

#include <functional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/remote/link.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

using SideFinder = std::function<absl::StatusOr<Side>(
    const std::string& name, const input::Flags& flags, MemoryLimits memory)>;

// Answers one client until it leaves. A request that fails is the last: the client is told why, and
// the result is OK unless the link itself failed.
absl::Status Serve(Link& link, const SideFinder& find, Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_SERVER_H_
