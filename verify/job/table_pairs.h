#ifndef CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
#define CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/options.h"

namespace curvesum::verify {

// A table, and its place in the list of each side that has it.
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

// Fails if the list may lack tables, unless what it is compared with is narrow too.
absl::Status RequireComplete(input::TableList& list, bool against_narrow);

// The places of the stored tables that --tables and --exclude-tables choose. Fails if a name is
// there twice.
absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const input::DatabaseOptions& options);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
