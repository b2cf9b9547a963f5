#ifndef CURVESUM_VERIFY_SIDES_REMOTE_CLIENT_H_
#define CURVESUM_VERIFY_SIDES_REMOTE_CLIENT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/remote/link.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// The source or sketch called `name` at the other end of `link`, where Serve runs. That end is
// trusted as a digest is, but each row that it sends is hashed again.
absl::StatusOr<Side> OpenRemoteSide(std::unique_ptr<Link> link, const std::string& name,
                                    const input::Flags& flags, MemoryLimits memory);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_REMOTE_CLIENT_H_
