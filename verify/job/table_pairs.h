#ifndef CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
#define CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/flags.h"

namespace curvesum::verify {

// A table, and its index in the list of each side that has it.
struct TablePair {
  std::string name;
  std::array<std::optional<size_t>, 2> indexes;
};

struct TablePairs {
  std::vector<TablePair> pairs = {};  // Sorted by name.
  std::vector<input::NotCompared> not_compared = {};
  std::vector<std::string> warnings = {};
};

// What --rename-table says: a table's name on one side, and its name on the other.
using TableRenames = std::vector<std::pair<std::string, std::string>>;

// Pairs the tables that were renamed, and the others as PairNames does. Tables that two search
// paths find in different schemas do not pair. `whole` says that no flag has narrowed the lists,
// so that each rename must be about a table.
absl::StatusOr<TablePairs> PairTables(const std::array<input::TableList, 2>& lists,
                                      const TableRenames& renames, bool whole);

// Makes --tables and --exclude-tables of this side follow the renames, so that either name of a
// table chooses it.
void FollowRenames(const TableRenames& renames, input::Flags& flags);

// Whether either of those two flags is given.
inline bool IsNarrowed(const input::Flags& flags) {
  return flags.has("tables") || flags.has("exclude_tables");
}
// Whether they would choose a table of this name.
bool WouldChoose(const input::Flags& flags, const std::string& name);

// Says that these tables or columns were not paired, and which flag would pair them.
std::string AmbiguityOf(std::string_view kind, std::span<const std::string> names,
                        std::string_view flag);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_PAIRS_H_
