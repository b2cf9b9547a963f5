#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_SQL_REACH_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_SQL_REACH_H_

#include <cstdint>
#include <span>
#include <string>

#include "curvesum/input/engines/user_sql.h"

namespace curvesum::input {

// What the rows of a statement may depend on, beside the snapshot of the tables that are held.
enum class SqlReach : uint8_t {
  kNothing,
  kClock,        // Each connection has a `now` of its own.
  kOtherTables,  // They were not locked at the start, and each range would read them again.
};

// It goes by the words of the SQL, and so errs on the far side. `functions` are the names of the
// users' own that may read tables.
SqlReach ReachOf(const UserSql& sql, std::span<const std::string> functions);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_SQL_REACH_H_
