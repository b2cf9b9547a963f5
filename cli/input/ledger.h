#ifndef CURVESUM_CLI_INPUT_LEDGER_H_
#define CURVESUM_CLI_INPUT_LEDGER_H_

#include <cstdint>
#include <map>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

// Adds up the results of blocks in file order, whatever order they come in, so that the error is
// the first in the file and has its line number. Not thread-safe.
class Ledger {
 public:
  // `lines` come before the first block.
  Ledger(Format format, uint64_t lines) : format_(format), lines_(lines) {}

  // Blocks are numbered from 0, and each is recorded once.
  void Record(uint64_t block, SplitResult result);

  // Whether any block has failed, so that there is no use in starting another.
  bool failed() const { return failed_; }

  // The sum of the counts, or the first error. Requires that the recorded blocks have no gap.
  absl::StatusOr<Counts> Total() const;

 private:
  Format format_;
  std::map<uint64_t, SplitResult> early_;  // Blocks that wait for one before them.
  uint64_t next_block_ = 0;
  uint64_t lines_;
  Counts counts_;
  absl::Status if_more_;
  absl::Status first_error_;
  bool failed_ = false;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_INPUT_LEDGER_H_
