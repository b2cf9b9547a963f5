// The job of `curvesum sketch`.

#ifndef CURVESUM_VERIFY_DIFF_SKETCHING_H_
#define CURVESUM_VERIFY_DIFF_SKETCHING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/hash/suite.h"
#include "curvesum/verify/job/operand.h"
#include "curvesum/verify/sides/sketch_file.h"

namespace curvesum::verify {

struct SketchOptions {
  std::optional<Suite> suite = {};
  std::optional<uint64_t> capacity = {};
  int threads = 1;
};

struct Sketched {
  DescribedSketch sketch;
  std::vector<std::string> warnings = {};
};

// One sketch, or one for each table of a database or of a folder whose files are not parts. A file
// that holds sketches already must agree with the options and the domain that are given, and they
// take on a smaller capacity. The name goes before each error and warning.
absl::StatusOr<std::vector<Sketched>> SketchOperand(const Operand& operand,
                                                    const SketchOptions& options, Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_SKETCHING_H_
