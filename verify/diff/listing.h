#ifndef CURVESUM_VERIFY_DIFF_LISTING_H_
#define CURVESUM_VERIFY_DIFF_LISTING_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "absl/status/status.h"
#include "curvesum/base/control.h"
#include "curvesum/verify/diff/changed_rows.h"
#include "curvesum/verify/diff/collect.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/sides/similarity.h"

namespace curvesum::verify {

struct ListingOptions {
  RowHashes shape;  // The columns and the key.
  bool is_sample = false;
  std::optional<uint64_t> limit = {};
  MemoryLimits memory = {};
  // Gets all the changes, whatever the limit, in groups that have all the rows of their keys.
  std::function<void(std::span<const Change>)> take_all = {};
};

// Pairs the rows, and calls the listener's Begin and Show. It gives each pair to `changed`, and
// puts the counts in `result`. Rows come in the order of their lines, unless they are too many for
// the memory.
absl::Status ListRows(CollectedRows rows, const ListingOptions& options, Control& control,
                      ChangedRows& changed, DiffResult& result, DiffListener& listener);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_LISTING_H_
