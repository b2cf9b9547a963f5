#ifndef CURVESUM_VERIFY_JOB_TABLE_ARGUMENTS_H_
#define CURVESUM_VERIFY_JOB_TABLE_ARGUMENTS_H_

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/job/diff_flags.h"
#include "curvesum/verify/job/table_flags.h"
#include "curvesum/verify/job/table_pairs.h"

namespace curvesum::verify {

// What the user's arguments say of each table among many. The top of a config file holds first,
// then the table's section there, and then the command line.
class TableArguments {
 public:
  using Lists = std::array<input::TableList, 2>;

  // Fails at a table or a column that the arguments name and no side has. The tables of a folder
  // get the columns that are named for them.
  absl::Status Bind(DiffArguments arguments, Lists& lists, std::span<const TablePair> tables);

  // Without those that choose the tables.
  input::Flags FlagsOf(size_t side, const TablePair& table, const Lists& lists) const;
  DiffOptions OptionsOf(const TablePair& table, const Lists& lists) const;

 private:
  absl::Status PlaceSections(const Lists& lists, std::span<const TablePair> tables);
  void AssumeColumnsOfFiles(Lists& lists, std::span<const TablePair> tables) const;
  absl::Status RequireKnownNames(const Lists& lists, std::span<const TablePair> tables) const;
  // Null if it has none.
  const DiffFlags* SectionOf(const TablePair& table) const;
  std::vector<const DiffFlags*> LayersOf(const TablePair& table) const;
  TableScope ScopeOf(size_t side, const TablePair& table, const Lists& lists) const;

  DiffArguments arguments_;
  std::map<std::string, std::string> sections_;  // By the name of a pair, that of its section.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_ARGUMENTS_H_
