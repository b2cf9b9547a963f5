#include "curvesum/cli/input/ledger.h"

#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/splitter.h"

namespace curvesum::cli {

void Ledger::Record(uint64_t block, SplitResult result) {
  failed_ = failed_ || !result.status.ok();
  early_.emplace(block, std::move(result));
  while (first_error_.ok() && early_.contains(next_block_)) {
    const SplitResult next = std::move(early_.extract(next_block_++).mapped());
    lines_ += next.lines;
    elements_ += next.elements;
    first_error_ = next.status;
    if (next.bad_line) {
      first_error_ = absl::Status(next.status.code(),
                                  absl::StrCat(format_ == Format::kNul ? "element " : "line ",
                                               lines_ + 1, ": ", next.status.message()));
    }
  }
}

absl::StatusOr<uint64_t> Ledger::Total() const {
  if (!first_error_.ok()) return first_error_;
  return elements_;
}

}  // namespace curvesum::cli
