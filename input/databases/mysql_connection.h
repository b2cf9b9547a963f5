#ifndef CURVESUM_INPUT_DATABASES_MYSQL_CONNECTION_H_
#define CURVESUM_INPUT_DATABASES_MYSQL_CONNECTION_H_

#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/databases/address.h"
#include "mariadb/mysql.h"

namespace curvesum::input {

using MysqlConnection = std::shared_ptr<MYSQL>;

// A session in one read-only snapshot, whose settings make the server send each value whole.
absl::StatusOr<MysqlConnection> ConnectToMysql(const DatabaseAddress& address);

// For an error of the library or the server.
absl::Status MysqlFailure(unsigned number, std::string_view message);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATABASES_MYSQL_CONNECTION_H_
