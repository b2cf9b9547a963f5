#ifndef CURVESUM_INPUT_ENGINES_MYSQL_REPLICATION_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_REPLICATION_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/feed.h"

namespace curvesum::input {

// As Database::FeedsOf.
absl::StatusOr<std::vector<Feed>> MysqlFeedsOf(MYSQL* mysql, const CatalogueEntry& table,
                                               bool of_copy);

// A number that grows as the server takes writes, from clients or from its source.
absl::StatusOr<uint64_t> CountMysqlWrites(MYSQL* mysql);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_REPLICATION_H_
