#include "curvesum/input/engines/sqlite/connection.h"

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/source.h"

namespace curvesum::input {
namespace {

constexpr int kBusyMilliseconds = 1000;
constexpr int kStepsBetweenChecks = 10'000;
// The first reading starts the snapshot.
constexpr const char* kBegin = "BEGIN; SELECT count(*) FROM sqlite_schema";

std::string AWriter() { return "a writer"; }

// Stands in for a collation that only the file's application has. A plain scan never calls it.
int NoteComparison(void* used, int /*size*/, const void* /*text*/, int /*other_size*/,
                   const void* /*other*/) {
  *static_cast<bool*>(used) = true;
  return 0;
}

void SupplyCollation(void* used, sqlite3* handle, int /*encoding*/, const char* name) {
  sqlite3_create_collation(handle, name, SQLITE_UTF8, used, NoteComparison);
}

}  // namespace

absl::Status SqliteConnection::Open(const std::string& path, Waits& waits) {
  // No path then has a meaning of its own, as :memory: and file: have.
  const absl::Status status = waits.ForLocks("the database", AWriter, [&] {
    return Start(path.starts_with('/') ? path : "./" + path, 0, "");
  });
  const int code = sqlite3_extended_errcode(handle_.get());
  const bool opened = sqlite3_db_readonly(handle_.get(), "main") == 1 && !IsMissing(path);
  const bool no_index = code == SQLITE_READONLY_DIRECTORY || (opened && code == SQLITE_CANTOPEN);
  return status.ok() || !no_index ? status : StartWithoutLocks(path);
}

// A reader of a log needs the file `-shm`, which cannot be made in a read-only folder. Since it is
// not there, nobody else has the database open, and it is enough to see that nobody writes.
absl::Status SqliteConnection::StartWithoutLocks(const std::string& path) {
  std::error_code error;
  const std::string whole = std::filesystem::canonical(path, error);
  if (error) return absl::ErrnoToStatus(error.value(), "cannot open");
  const bool has_log = !IsMissing(whole + "-wal");
  if (!IsMissing(whole + "-shm")) return Failure();
  handle_.reset();
  CURVESUM_ASSIGN_OR_RETURN(watched_.emplace_back(), File::Open(whole));
  if (has_log) {
    CURVESUM_ASSIGN_OR_RETURN(watched_.emplace_back(), File::Open(whole + "-wal"));
  }
  const std::string uri =
      "file:" + absl::StrReplaceAll(whole, {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}});
  // In exclusive mode the log's index is kept in memory.
  return has_log
             ? Start(uri + "?vfs=unix-none", SQLITE_OPEN_URI, "PRAGMA locking_mode = EXCLUSIVE;")
             : Start(uri + "?immutable=1", SQLITE_OPEN_URI, "");
}

absl::Status SqliteConnection::Start(const std::string& name, int flags, std::string_view before) {
  sqlite3* handle = nullptr;
  const int code = sqlite3_open_v2(name.c_str(), &handle,
                                   flags | SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(handle);
  if (code != SQLITE_OK) return Failure();
  sqlite3_busy_timeout(handle, kBusyMilliseconds);
  // Or else a misspelled name in double quotes would be read as a string.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_collation_needed(handle, &used_unknown_collation_, SupplyCollation);
  sqlite3_progress_handler(
      handle, kStepsBetweenChecks,
      [](void* interrupted) { return *static_cast<std::atomic<bool>*>(interrupted) ? 1 : 0; },
      &interrupted_);
  return Execute(absl::StrCat(before, kBegin));
}

absl::Status SqliteConnection::Release() {
  // One that has rows left would keep the snapshot.
  for (sqlite3_stmt* each = nullptr; (each = sqlite3_next_stmt(handle_.get(), each)) != nullptr;) {
    if (sqlite3_stmt_busy(each) != 0) sqlite3_reset(each);
  }
  return sqlite3_get_autocommit(handle_.get()) != 0 ? absl::OkStatus() : Execute("COMMIT");
}

absl::Status SqliteConnection::Renew(Waits& waits) {
  return waits.ForLocks("the database", AWriter, [&] {
    CURVESUM_RETURN_IF_ERROR(Release());
    return Execute(kBegin);
  });
}

absl::Status SqliteConnection::Failure() const {
  const int code = sqlite3_errcode(handle_.get());
  if (code == SQLITE_NOMEM) return OutOfMemory();
  const std::string_view message = sqlite3_errmsg(handle_.get());
  if (code == SQLITE_BUSY) return absl::DeadlineExceededError(message);
  const int cause = code == SQLITE_CANTOPEN ? sqlite3_system_errno(handle_.get()) : 0;
  return cause != 0 ? absl::ErrnoToStatus(cause, message) : absl::InvalidArgumentError(message);
}

absl::Status SqliteConnection::Recover() {
  used_unknown_collation_ = false;
  // Some errors, such as those of the disk, end the transaction.
  return sqlite3_get_autocommit(handle_.get()) == 0
             ? absl::OkStatus()
             : absl::AbortedError("the snapshot was lost; try again");
}

absl::Status SqliteConnection::Execute(const std::string& sql) {
  return sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK
             ? absl::OkStatus()
             : Failure();
}

absl::StatusOr<SqliteConnection::Statement> SqliteConnection::Prepare(const std::string& sql) {
  sqlite3_stmt* prepared = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, &rest) != SQLITE_OK)
    return Failure();
  Statement statement(prepared, sqlite3_finalize);
  if (*rest != '\0' || sqlite3_stmt_readonly(prepared) == 0 || sqlite3_column_count(prepared) == 0)
    return NotAQuery();
  return statement;
}

absl::StatusOr<bool> SqliteConnection::Step(sqlite3_stmt* statement) {
  const int code = sqlite3_step(statement);
  if (code == SQLITE_ROW) return true;
  if (code != SQLITE_DONE) return Failure();
  if (std::exchange(used_unknown_collation_, false)) {
    return absl::InvalidArgumentError(
        "it compares text by a collation that only the file's application has; read the table "
        "itself, or add COLLATE BINARY to the query");
  }
  for (const std::unique_ptr<File>& file : watched_) {
    CURVESUM_ASSIGN_OR_RETURN(const File::Change change, file->CheckForChange());
    // Run by root, SQLite itself touches the status of the log.
    if (change == File::Change::kGrew) return ChangedBetweenReadings();
  }
  return false;
}

absl::StatusOr<SqliteConnection::Rows> SqliteConnection::Query(const std::string& sql) {
  CURVESUM_ASSIGN_OR_RETURN(const Statement statement, Prepare(sql));
  for (Rows rows;;) {
    CURVESUM_ASSIGN_OR_RETURN(const bool more, Step(statement.get()));
    if (!more) return rows;
    std::vector<std::string>& row = rows.emplace_back(sqlite3_column_count(statement.get()));
    for (int i = 0; i < std::ssize(row); ++i)
      row[i] = BytesOf(sqlite3_column_value(statement.get(), i));
  }
}

}  // namespace curvesum::input
