#ifndef CURVESUM_VERIFY_DIFF_NAMED_SIDE_H_
#define CURVESUM_VERIFY_DIFF_NAMED_SIDE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/bytes/file.h"
#include "curvesum/verify/diff/limits.h"
#include "curvesum/verify/diff/side.h"

namespace curvesum::verify {

// A dataset on this machine, or a file of sketches, which is known by its first bytes.
absl::StatusOr<std::unique_ptr<Side>> OpenLocalSide(const std::string& name,
                                                    const GivenFlags& flags,
                                                    input::FileOptions options, MemoryLimits memory,
                                                    Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_NAMED_SIDE_H_
