#include "curvesum/input/text/block_totals.h"

#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/text/splitter.h"

namespace curvesum::input {

void BlockTotals::Record(uint64_t block, SplitResult result) {
  failed_ = failed_ || !result.status.ok();
  early_.emplace(block, std::move(result));
  while (first_error_.ok() && early_.contains(next_block_)) {
    const SplitResult next = std::move(early_.extract(next_block_++).mapped());
    counts_.Add(next.counts);
    lines_ += next.lines;
    first_error_ = next.status;
    if (next.bad_line) {
      first_error_ =
          At(absl::StrCat(format_ == Format::kNul ? "element " : "line ", lines_ + 1), next.status);
    }
    failed_ = failed_ || !first_error_.ok();
  }
}

absl::StatusOr<Counts> BlockTotals::Total() const {
  if (!first_error_.ok()) return first_error_;
  return counts_;
}

}  // namespace curvesum::input
