#ifndef CURVESUM_VERIFY_SIDES_LOOKUP_H_
#define CURVESUM_VERIFY_SIDES_LOOKUP_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/base/control.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/side.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {

// Appends the fields of the record that are among `columns`, which rise.
void AppendKey(std::string_view record, std::span<const size_t> columns, std::string& key);

// The rows with the query's keys, in the source's present snapshot. Without `table`, which says how
// its server can find them, all rows are read.
absl::StatusOr<std::vector<FoundRow>> FindRows(input::Source& source, const SqlTable* table,
                                               const KeyQuery& query, int threads,
                                               MemoryLimits memory, Control& control);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SIDES_LOOKUP_H_
