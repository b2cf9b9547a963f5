#ifndef CURVESUM_INPUT_ENGINES_MYSQL_CONNECTION_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_CONNECTION_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/engines/address.h"
#include "mariadb/mysql.h"

namespace curvesum::input {

using MysqlConnection = std::shared_ptr<MYSQL>;

// A session that only reads, and whose settings make the server send each value whole.
absl::StatusOr<MysqlConnection> ConnectToMysql(const DatabaseAddress& address);

// Runs a statement that cannot be prepared, and gives its rows. A NULL becomes empty text.
using MysqlRows = std::vector<std::vector<std::string>>;
absl::StatusOr<MysqlRows> RunOnMysql(MYSQL* mysql, const std::string& sql);

// For an error of the library or the server.
absl::Status MysqlFailure(unsigned number, std::string_view message);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_CONNECTION_H_
