// For all the tables of a database, a flag names a column as `table.column`, or bare for every
// table that has it.

#ifndef CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
#define CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/options.h"
#include "curvesum/table/columns.h"

namespace curvesum::verify {

// The names among `names` that are about this table, without its name before them. `renamed` has
// the new names that its columns go by too.
std::vector<std::string> NamesFor(const input::TableOutline& table,
                                  std::span<const std::string> names,
                                  const table::ColumnChoice& renamed);

// The part of `choice` that is about this table.
table::ColumnChoice ChoiceFor(const input::TableOutline& table, const table::ColumnChoice& choice);

// A folder does not list its tables' columns. This gives each of those tables the columns that
// these flags and `key` name for it: a bare name is then for every file.
void AssumeNamedColumns(std::span<input::TableOutline> tables, const table::ColumnChoice& choice,
                        std::span<const std::string> key = {});

// Fails if --tables, a flag for columns or `key` has a name that is about none of the tables.
absl::Status RequireKnownNames(std::span<const input::TableOutline> tables,
                               const input::InputOptions& options,
                               std::span<const std::string> key = {});

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
