#ifndef CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
#define CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "curvesum/input/dataset.h"

namespace curvesum::verify {

// A table, and its index in the list of each side that has it.
struct TablePair {
  std::string name;
  std::array<std::optional<size_t>, 2> indexes;
};

struct TablePairs {
  std::vector<TablePair> pairs = {};  // Sorted by name.
  std::vector<input::NotCompared> not_compared = {};
};

// Names pair if they are equal, or else if they alone are equal but for letter case, which engines
// treat differently. Tables that two search paths find in different schemas do not.
TablePairs PairTables(const std::array<input::TableList, 2>& lists);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
