#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_REPLICATION_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_REPLICATION_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/feed.h"

namespace curvesum::input {

// As Database::FeedsOf. `members` are the oids of the table and of its partitions.
absl::StatusOr<std::vector<Feed>> PostgresFeedsOf(PostgresConnection& connection,
                                                  const CatalogueEntry& table,
                                                  const std::set<std::string>& members,
                                                  bool of_copy);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_REPLICATION_H_
