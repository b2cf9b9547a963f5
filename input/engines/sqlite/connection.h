#ifndef CURVESUM_INPUT_ENGINES_SQLITE_CONNECTION_H_
#define CURVESUM_INPUT_ENGINES_SQLITE_CONNECTION_H_

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/engines/waits.h"
#include "curvesum/input/storage/file.h"
#include "sqlite3.h"

namespace curvesum::input {

// One reader of a file, in one snapshot.
class SqliteConnection {
 public:
  using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;
  using Rows = std::vector<std::vector<std::string>>;

  SqliteConnection() = default;
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;

  absl::Status Open(const std::string& path, Waits& waits);

  // Refuses all but one statement that only reads.
  absl::StatusOr<Statement> Prepare(const std::string& sql);
  // Returns whether there is a row. The rows can be trusted only once it has returned false.
  absl::StatusOr<bool> Step(sqlite3_stmt* statement);
  absl::StatusOr<Rows> Query(const std::string& sql);
  absl::Status Execute(const std::string& sql);

  // As the methods of Database.
  absl::Status Recover();
  absl::Status Release();
  absl::Status Renew(Waits& waits);

  // Any thread may call it.
  void Interrupt() { interrupted_ = true; }

 private:
  absl::Status Start(const std::string& name, int flags, std::string_view before);
  absl::Status StartWithoutLocks(const std::string& path);
  absl::Status Failure() const;

  // The database and its log, if it is read without locks. Closing them would drop the locks of
  // this process, so they are opened only then.
  std::vector<std::unique_ptr<File>> watched_;
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
  std::atomic<bool> interrupted_ = false;
  bool used_unknown_collation_ = false;
};

// Text comes in UTF-8, whatever the file has.
inline std::string_view BytesOf(sqlite3_value* value) {
  const void* bytes = sqlite3_value_type(value) == SQLITE_BLOB ? sqlite3_value_blob(value)
                                                               : sqlite3_value_text(value);
  return {static_cast<const char*>(bytes), static_cast<size_t>(sqlite3_value_bytes(value))};
}

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_SQLITE_CONNECTION_H_
