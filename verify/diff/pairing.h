#ifndef CURVESUM_VERIFY_DIFF_PAIRING_H_
#define CURVESUM_VERIFY_DIFF_PAIRING_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "curvesum/verify/diff/evident_key.h"
#include "curvesum/verify/sides/similarity.h"

namespace curvesum::verify {

// The records of the left side, and those of the right.
using RecordLists = std::array<std::vector<std::string_view>, 2>;

// For each left record, the position of the right one that it was changed into, if there is one.
// `shape` has the columns and the key, and no rows. Without a key, two rows pair if they share half
// of their cells, or their value in a column that tells nearly all the rows apart. But they must
// agree in `named_key`, or without one, in a column that the other pairs show to be a key.
std::vector<std::optional<size_t>> PairRows(const RecordLists& records, const RowHashes& shape,
                                            std::optional<EvidentKey> named_key);

// Picks the column by which rows that are too many to pair at once can be split into groups: the
// one whose values are the most varied among those that both sides share.
class GroupingColumn {
 public:
  void Add(size_t side, RowHashes::Row row);
  size_t Best() const;

 private:
  // The smallest hashes of a column are a fair sample, and the same one on both sides.
  std::vector<std::array<std::set<uint64_t>, 2>> smallest_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_PAIRING_H_
