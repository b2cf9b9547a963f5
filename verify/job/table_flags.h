// For all the tables of a database, a flag names a column as `table.column`, or bare for every
// table that has it.

#ifndef CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
#define CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/job/diff_flags.h"

namespace curvesum::verify {

// One table, as the names in flags find it.
struct TableScope {
  const input::TableOutline* own;
  const input::TableOutline* other = nullptr;  // Its partner, whose names find it too.
  input::Words renames = {};                   // Its columns go by their new names too.

  // Takes those of these renames that are about it.
  void AddRenames(const input::Words& more);
};

// Keeps what is about this table, without its name before those of its columns.
input::Flags FlagsOfTable(input::Flags flags, const TableScope& table);
DiffFlags KeyFlagsOfTable(DiffFlags flags, const TableScope& table);

// A column that a flag names.
struct NamedColumn {
  std::string flag;
  std::string name;
};
std::vector<NamedColumn> ColumnsNamedBy(const input::Flags& flags);
// Among diff's own flags.
std::vector<NamedColumn> ColumnsNamedBy(const DiffFlags& flags);

// A folder does not list its tables' columns. This gives each of its tables the columns that are
// named for it. A bare name is for every file, unless one of the tables `opposite` has it.
void AssumeNamedColumns(std::span<input::TableOutline> files, std::span<const NamedColumn> named,
                        std::span<const input::TableOutline> opposite);

// These fail at a name that is about none of the tables. The first passes over the columns of a
// table that `choice` leaves out.
absl::Status RequireKnownColumns(std::span<const TableScope> tables,
                                 std::span<const NamedColumn> named, const input::Flags& choice);
absl::Status RequireKnownTables(std::span<const TableScope> tables, const input::Flags& flags);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
