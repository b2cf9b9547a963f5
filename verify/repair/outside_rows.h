#ifndef CURVESUM_VERIFY_REPAIR_OUTSIDE_ROWS_H_
#define CURVESUM_VERIFY_REPAIR_OUTSIDE_ROWS_H_

#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A row that one side seems to lack may be there, changed so that --where leaves it out. It then
// needs an update, since a delete would lose it and an insert would fail.
class OutsideRows {
 public:
  // The query has the columns of a unique key, and no keys yet.
  OutsideRows(std::array<LiveTable*, 2> sides, KeyQuery query)
      : sides_(sides), query_(std::move(query)) {}

  // Gives those changes their other row, which lasts until the next call.
  absl::Status Complete(std::span<Change> changes);

 private:
  absl::Status CompleteFrom(size_t side, std::span<Change> changes);

  std::array<LiveTable*, 2> sides_;
  KeyQuery query_;
  std::array<std::vector<FoundRow>, 2> found_;
  std::deque<DifferingRow> rows_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_OUTSIDE_ROWS_H_
