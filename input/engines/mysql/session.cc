#include "curvesum/input/engines/mysql/session.h"

#include <cstdint>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::input {

std::string TextLiteral(std::string_view text) {
  return absl::StrCat("_utf8mb4 X'", absl::BytesToHexString(text), "'");
}

absl::StatusOr<MysqlRows> MysqlSession::Run(const std::string& sql) {
  return Patiently([&] { return RunOnMysql(handle(), sql); });
}

absl::Status MysqlSession::Touch(const std::string& from, int rows) {
  const std::string rest = absl::StrCat("1 FROM ", from, " LIMIT ", rows);
  return Patiently([&] {
    if (rows > 0 || waits_->has_time_for_locks())
      return RunOnMysql(handle(), "SELECT " + rest).status();
    // MySQL's own time-out for a lock is a second at least.
    const absl::Status status =
        RunOnMysql(handle(), mariadb_connection(handle()) != 0
                                 ? "SET STATEMENT lock_wait_timeout = 0 FOR SELECT " + rest
                                 : "SELECT /*+ MAX_EXECUTION_TIME(25) */ " + rest)
            .status();
    return absl::IsCancelled(status) ? absl::DeadlineExceededError(status.message()) : status;
  });
}

absl::StatusOr<std::shared_ptr<MysqlStatement>> MysqlSession::Prepare(const std::string& sql) {
  return Patiently([&] { return MysqlStatement::Prepare(connection_, sql); });
}

absl::Status MysqlSession::Execute(std::shared_ptr<MysqlStatement> statement) {
  last_ = std::move(statement);
  return Patiently([&] { return last_->Execute(); });
}

absl::Status MysqlSession::Pause() {
  size_t bytes = 0;
  mariadb_get_infov(handle(), MARIADB_CONNECTION_BYTES_READ, &bytes);
  return waits_->AfterBytes(bytes - std::exchange(bytes_counted_, bytes));
}

absl::Status MysqlSession::Recover() {
  for (uint64_t rows = 1; last_ != nullptr && last_->Fetch().value_or(false); ++rows) {
    if (rows % 256 == 0) CURVESUM_RETURN_IF_ERROR(Pause());
  }
  last_ = nullptr;
  CURVESUM_RETURN_IF_ERROR(Run("DO 1").status());
  return (handle()->server_status & SERVER_STATUS_IN_TRANS) != 0
             ? absl::OkStatus()
             : absl::AbortedError("the server ended the transaction; try again");
}

// It takes the performance schema, and a grant on it.
std::string MysqlSession::Blocker() const {
  const MysqlRows found =
      RunOnMysql(handle(), absl::StrCat(R"(
      SELECT CONCAT('connection ', processlist_id, ' (user ', processlist_user, ')')
      FROM performance_schema.metadata_locks JOIN performance_schema.threads ON thread_id = owner_thread_id
      WHERE lock_type IN ('EXCLUSIVE', 'SHARED_NO_READ_WRITE') AND object_schema = DATABASE() AND
            object_name = )",
                                        TextLiteral(table_), " ORDER BY lock_status LIMIT 1"))
          .value_or(MysqlRows());
  return found.empty() ? "" : found[0][0];
}

}  // namespace curvesum::input
