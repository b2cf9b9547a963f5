#ifndef CURVESUM_VERIFY_DIFF_CLOSE_PAIRS_H_
#define CURVESUM_VERIFY_DIFF_CLOSE_PAIRS_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "curvesum/base/control.h"
#include "curvesum/hash/fingerprint.h"
#include "curvesum/verify/diff/column_tolerance.h"

namespace curvesum::verify {

// A differing row, with a quantity for each tolerance.
struct MeasuredRow {
  Fingerprint fingerprint;
  uint64_t unpaired;  // Of its copies.
  absl::InlinedVector<Quantity, 1> quantities = {};
};

// The left's and the right's rows that are equal in all the columns that have no tolerance. Unless
// the key repeats, there is at most one of each.
using RowGroup = std::array<std::vector<MeasuredRow>, 2>;

// Makes as many pairs within all the tolerances as can be made, and takes them off `unpaired`. It
// sorts the rows, so the order that they came in changes nothing.
absl::Status PairCloseRows(RowGroup& rows, std::span<const ColumnTolerance> tolerances,
                           Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_CLOSE_PAIRS_H_
