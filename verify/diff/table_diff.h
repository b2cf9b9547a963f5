#ifndef CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_
#define CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "curvesum/base/control.h"
#include "curvesum/input/feed.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/job/job.h"
#include "curvesum/verify/repair/repair.h"

namespace curvesum::verify {

// What the tables of one diff share.
struct DiffRun {
  int threads;
  Control& control;
  Repair* repair = nullptr;
  // These two are as in RecheckOptions.
  int tries = 1;
  std::optional<input::LogPosition> stalled_at = {};
};

// Compares one table. `result` has what is known before it is read, and gets the rest. This calls
// the listener's Begin and Show, but not its End.
absl::Status DiffTable(const Comparison& table, DiffRun& run, DiffListener& listener,
                       DiffResult& result);

// As a message names it.
std::string NameOfTable(const DiffResult& result);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_TABLE_DIFF_H_
