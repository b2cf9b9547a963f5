#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_LAYOUT_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_LAYOUT_H_

#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {

// `members` are the oids of the table and of the descendants whose rows count. The result lacks
// the table's name.
absl::StatusOr<TableLayout> PostgresLayoutOf(PostgresConnection& connection, const std::string& oid,
                                             const std::set<std::string>& members);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_LAYOUT_H_
