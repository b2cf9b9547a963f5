#ifndef CURVESUM_VERIFY_TABLE_PAIRS_H_
#define CURVESUM_VERIFY_TABLE_PAIRS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/options.h"

namespace curvesum::verify {

// A table, and its place in the list of each side that has it.
struct TablePair {
  std::string name;
  std::array<std::optional<size_t>, 2> places;
};

// Names pair if they are equal, or else if they alone are equal but for letter case, which engines
// treat differently. The result is sorted by name.
std::vector<TablePair> PairTables(const std::array<std::vector<std::string>, 2>& names);

// The places of the stored tables that --tables and --exclude-tables choose. Fails if a name is
// there twice.
absl::StatusOr<std::vector<size_t>> ChooseAmong(std::span<const std::string> names,
                                                const input::DatabaseOptions& options);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_TABLE_PAIRS_H_
