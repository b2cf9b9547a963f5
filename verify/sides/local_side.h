#ifndef CURVESUM_VERIFY_SIDES_LOCAL_SIDE_H_
#define CURVESUM_VERIFY_SIDES_LOCAL_SIDE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A dataset on this machine, or a file of sketches, which is known by its first bytes.
absl::StatusOr<std::unique_ptr<Side>> OpenLocalSide(const std::string& name,
                                                    const GivenFlags& flags,
                                                    input::FileOptions options, MemoryLimits memory,
                                                    Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_LOCAL_SIDE_H_
