#ifndef CURVESUM_INPUT_ENGINES_MYSQL_SESSION_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_SESSION_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/engines/mysql/connection.h"
#include "curvesum/input/engines/mysql/statement.h"
#include "curvesum/input/engines/waits.h"

namespace curvesum::input {

// What the tables of one snapshot share. Its statements wait for locks as Waits says.
class MysqlSession {
 public:
  MysqlSession(MysqlConnection connection, std::shared_ptr<Waits> waits)
      : connection_(std::move(connection)), waits_(std::move(waits)) {}

  // Names what the next statements are about, for the message if one has to wait for a lock.
  void WorkOn(std::string subject, std::string table = "") {
    subject_ = std::move(subject);
    table_ = std::move(table);
  }

  absl::StatusOr<MysqlRows> Run(const std::string& sql);
  // Reads that many rows of what follows FROM, which locks it until the transaction ends.
  absl::Status Touch(const std::string& from, int rows);
  absl::StatusOr<std::shared_ptr<MysqlStatement>> Prepare(const std::string& sql);
  absl::Status Execute(std::shared_ptr<MysqlStatement> statement);

  // Comes after some rows, and keeps to the rate.
  absl::Status Pause();

  // As Database::Recover.
  absl::Status Recover();

  MYSQL* handle() const { return connection_.get(); }
  Waits& waits() const { return *waits_; }

 private:
  auto Patiently(auto attempt) {
    return waits_->ForLocks(subject_, [this] { return Blocker(); }, attempt);
  }
  std::string Blocker() const;

  MysqlConnection connection_;
  std::shared_ptr<Waits> waits_;
  std::string subject_ = "the catalogue";
  std::string table_;
  std::shared_ptr<MysqlStatement> last_;  // That was run, and may have rows left.
  size_t bytes_counted_ = 0;
};

// As a literal, whatever the server makes of backslashes.
std::string TextLiteral(std::string_view text);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_SESSION_H_
