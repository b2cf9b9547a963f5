// The commands of curvesum-optimize that measure this machine. Results go to standard output, and
// progress and warnings to standard error. They check their options before they start, and a file
// is replaced whole or not at all. The messages of their errors may hold any bytes.

#ifndef CURVESUM_INVERT_OPTIMIZER_MEASURE_COMMANDS_H_
#define CURVESUM_INVERT_OPTIMIZER_MEASURE_COMMANDS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace curvesum::optimizer {

// Flags of both commands.
struct MeasureScope {
  std::vector<int> fields;            // --field M, repeatable; none means all
  std::vector<std::string> backends;  // --backend NAME, repeatable; none means the active one
  double seconds = 2;                 // --seconds S: for the costs of each field on each back end
};

struct MeasureOptions {
  MeasureScope scope;
  std::string output;  // --output FILE: the cost file; empty means standard output
};

absl::Status RunMeasure(const MeasureOptions& options);

struct TuneOptions {
  MeasureScope scope;
  // --output FILE: the plans file, whose plans for other fields and back ends stay. Empty means
  // invert/plans/tuned.json in the checkout that `bazel run` was called in.
  std::string output;
  // --use: add the flag that builds with the plans to that checkout's user.bazelrc.
  bool use = false;
  // --max-bytes N: the most memory for the maps of one plan; by default there is no bound.
  std::optional<size_t> max_bytes = std::nullopt;
};

absl::Status RunTune(const TuneOptions& options);

}  // namespace curvesum::optimizer

#endif  // CURVESUM_INVERT_OPTIMIZER_MEASURE_COMMANDS_H_
