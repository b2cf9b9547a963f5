#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_TABLE_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_TABLE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/connection.h"
#include "curvesum/input/engines/postgresql/copy_pool.h"
#include "curvesum/input/engines/postgresql/scan.h"
#include "curvesum/input/engines/postgresql/sql_reach.h"
#include "curvesum/input/engines/user_sql.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// What the tables of one snapshot share.
struct PostgresSession {
  explicit PostgresSession(const ConnectOptions& options)
      : pool(connection, options.connections, options.waits) {}

  PostgresConnection connection;
  CopyPool pool;

  // The statements for the small tables that are likely to be read, and the user's filter in them.
  std::vector<std::string> expected;
  std::string expected_where;
  std::map<std::string, size_t> next_expected;  // After each table, by its subject.
  size_t most_ahead = 0;
};

// What is read, and how.
struct PostgresReading {
  std::string subject;  // As for PostgresConnection::WorkOn.
  std::set<std::string> oids = {};
  std::string query = {};  // If it is empty, the next three hold.
  PostgresScan scan = {};
  UserSql sql = {};
  std::vector<std::string> values = {};  // What selects each column.
  std::vector<PostgresConnection::Column> columns = {};
  SqlReach reach = SqlReach::kOtherTables;

  // For a table. Without a range it selects all the rows.
  std::string Select(std::span<const size_t> positions, const PostgresScan::Range* range = nullptr,
                     bool with_version = false) const;
};

std::unique_ptr<TypedTable> NewPostgresTable(std::shared_ptr<PostgresSession> session,
                                             PostgresReading reading,
                                             TypedTable::Description description);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_TABLE_H_
