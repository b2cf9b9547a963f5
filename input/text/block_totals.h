#ifndef CURVESUM_INPUT_TEXT_BLOCK_TOTALS_H_
#define CURVESUM_INPUT_TEXT_BLOCK_TOTALS_H_

#include <cstdint>
#include <map>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

// Adds up the results of blocks in file order, whatever order they come in, so that the error is
// the first in the file and has its line number. Not thread-safe.
class BlockTotals {
 public:
  // `lines` come before the first block.
  BlockTotals(Format format, uint64_t lines) : format_(format), lines_(lines) {}

  // Blocks are numbered from 0, and each is recorded once.
  void Record(uint64_t block, SplitResult result);

  // Whether any block has failed, so that there is no use in starting another.
  bool failed() const { return failed_; }

  // The sum of the counts, or the first error. Requires that the recorded blocks have no gap.
  absl::StatusOr<Counts> Total() const;

 private:
  Format format_;
  std::map<uint64_t, SplitResult> early_;  // Blocks that finished before an earlier one.
  uint64_t next_block_ = 0;
  uint64_t lines_;
  Counts counts_;
  absl::Status first_error_;
  bool failed_ = false;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TEXT_BLOCK_TOTALS_H_
