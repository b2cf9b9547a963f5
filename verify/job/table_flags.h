// For all the tables of a database, a flag names a column as `table.column`, or bare for every
// table that has it.

#ifndef CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
#define CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/options/flags.h"

namespace curvesum::verify {

// The flags for one table of a database or a folder, without its name before those of its columns.
input::Flags FlagsOfTable(input::Flags flags, const input::TableOutline& table);

// The same for a key. `flags` are the table's.
std::vector<std::string> KeyOfTable(std::span<const std::string> key, const input::Flags& flags,
                                    const input::TableOutline& table);

// A folder does not list its tables' columns. This gives each of those tables the columns that
// these flags and `key` name for it: a bare name is then for every file.
void AssumeNamedColumns(std::span<input::TableOutline> tables, const input::Flags& flags,
                        std::span<const std::string> key);

// Fails if --tables, a flag for columns or `key` has a name that is about none of the tables.
absl::Status RequireKnownNames(std::span<const input::TableOutline> tables,
                               const input::Flags& flags, std::span<const std::string> key = {});

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TABLE_FLAGS_H_
