#ifndef CURVESUM_INPUT_ENGINES_ADBC_SESSION_H_
#define CURVESUM_INPUT_ENGINES_ADBC_SESSION_H_

#include <atomic>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "arrow-adbc/adbc.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/formats/arrow/stream.h"

namespace curvesum::input {

// A connection through an ADBC driver. Only one of its results is read at a time.
class AdbcSession {
 public:
  AdbcSession() = default;
  AdbcSession(const AdbcSession&) = delete;
  AdbcSession& operator=(const AdbcSession&) = delete;
  ~AdbcSession();

  // Asks for a read-only snapshot, as far as the driver knows of one.
  absl::Status Open(const DatabaseAddress& address);

  // The result must be gone before the next call.
  absl::StatusOr<ArrowStream> Query(const std::string& sql);

  // The current catalogue's schemas and their tables, as the JSON of AdbcConnectionGetObjects, to
  // one of its depths. A `table` that is not null leaves out those of other names.
  absl::StatusOr<std::vector<std::string>> Objects(int depth, const char* table);

  // A failure may have spoiled the transaction, so this starts another.
  absl::Status Recover();

  // Any thread may call it.
  void Interrupt();

  bool is_duckdb() const { return duckdb_; }

  // Empty if the driver does not say.
  std::string Option(const char* name);

  // A driver may quote its options, of which any may be secret.
  absl::Status WithoutSecrets(const absl::Status& status) const;

 private:
  template <typename Function, typename... Arguments>
  absl::Status Call(Function function, Arguments... arguments);
  absl::Status OpenDatabase(const DatabaseAddress& address);
  // The name of the engine, or nothing if the driver does not say.
  std::string Vendor();

  bool duckdb_ = false;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> querying_ = false;
  std::vector<std::string> secrets_;
  AdbcDatabase database_ = {};
  AdbcConnection connection_ = {};
  AdbcStatement statement_ = {};
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_ADBC_SESSION_H_
