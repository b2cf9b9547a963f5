#include "curvesum/cli/input/ledger.h"

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/place.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

void Ledger::Record(uint64_t block, SplitResult result) {
  failed_ = failed_ || !result.status.ok();
  early_.emplace(block, std::move(result));
  while (first_error_.ok() && early_.contains(next_block_)) {
    SplitResult next = std::move(early_.extract(next_block_++).mapped());
    if (!if_more_.ok() && (next.lines > 0 || next.bad_line)) {
      next = {.status = if_more_, .bad_line = true};
    }
    if_more_.Update(next.if_more);
    lines_ += next.lines;
    counts_.Add(next.counts);
    first_error_ = next.status;
    if (next.bad_line) {
      first_error_ =
          At(absl::StrCat(format_ == Format::kNul ? "element " : "line ", lines_ + 1), next.status);
    }
    failed_ = failed_ || !first_error_.ok();
  }
}

absl::StatusOr<Counts> Ledger::Total() const {
  if (!first_error_.ok()) return first_error_;
  return counts_;
}

}  // namespace curvesum::cli
