#ifndef CURVESUM_VERIFY_SQL_KEY_CONDITIONS_H_
#define CURVESUM_VERIFY_SQL_KEY_CONDITIONS_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {

struct KeyCondition {
  std::string sql;  // It is empty for all the rows.
  size_t first;     // It is for the keys from this one up to `end`, though others may meet it too.
  size_t end;
};

// Conditions for one statement each, which together give at least the rows that have these keys.
// A key has a field for each of the columns `key`, as they are compared.
std::vector<KeyCondition> ConditionsFor(const SqlTable& table, std::span<const size_t> key,
                                        std::span<const std::string> keys);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SQL_KEY_CONDITIONS_H_
