// The one place that decides which format a source is read in.

#ifndef CURVESUM_VERIFY_JOB_FORMATS_H_
#define CURVESUM_VERIFY_JOB_FORMATS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/job/operand.h"

namespace curvesum::verify {

// These give the flags by which an operand is read. Errors do not give its name.

// Its format comes from its flags, or else from its name and first bytes. A database has its own.
absl::StatusOr<input::Flags> ResolveFlags(const Operand& own);

// In a diff, the format may also come from the other side. If that is a sketch, its stored flags
// apply too, except to a table in memory.
absl::StatusOr<input::Flags> ResolveFlags(const Operand& own, const Operand& other);

// For `check --against`, where the manifest's flags apply as a sketch's do.
absl::StatusOr<input::Flags> InheritFlags(const Operand& own, const input::Flags& stored);

// Whether `flags` would give other columns or values than `stored` does. Renames do not count
// if the other side can take them over.
bool ChangesTheValues(const input::Flags& stored, const input::Flags& flags, bool but_renames);

// What the SQL that shaped a stored digest kept out of it, unless `flags` show that the user knows.
std::vector<input::NotCompared> HiddenBySql(const input::Flags& stored, const input::Flags& flags);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_FORMATS_H_
