// The job of `curvesum diff`.

#ifndef CURVESUM_VERIFY_DIFF_DIFF_H_
#define CURVESUM_VERIFY_DIFF_DIFF_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/hash/suite.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::verify {

struct DiffOptions {
  // These two are a sketch's, if there is one and they are not given.
  std::optional<Suite> suite = {};
  std::optional<std::string> domain = {};

  std::optional<uint64_t> limit = {};  // On the changes that are shown.
  bool as_is = false;                  // Whether no type carries from one side to the other.
  MemoryLimits memory = {};
  std::optional<int> threads = {};
};

// Tells `listener` how each table of the job differs, once both sides have been read to their end.
// A table on only one side is a difference. Among many, one that cannot be read has an error in its
// result, and the others go on. `control` is the one that the sides were found with.
absl::StatusOr<std::vector<DiffResult>> Diff(const Job& job, const DiffOptions& options,
                                             Control& control, DiffListener& listener);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_DIFF_H_
