#ifndef CURVESUM_INPUT_DATABASES_POSTGRESQL_CONNECTION_H_
#define CURVESUM_INPUT_DATABASES_POSTGRESQL_CONNECTION_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/databases/address.h"
#include "curvesum/input/databases/postgresql_values.h"
#include "libpq-fe.h"

namespace curvesum::input {

// A session of libpq, whose settings make the server print each value whole and in one way.
class PostgresConnection {
 public:
  struct Column {
    std::string name;
    PostgresType type;
  };
  using Rows = std::vector<std::vector<std::string>>;

  // Starts the snapshot.
  absl::Status Open(const DatabaseAddress& address);

  // Runs one statement, which may use $1. A NULL becomes empty text.
  absl::StatusOr<Rows> Query(const std::string& sql,
                             const std::optional<std::string>& parameter = {});

  // The columns of one statement, which is not run.
  absl::StatusOr<std::vector<Column>> Describe(const std::string& sql);

  absl::Status StartCopy(const std::string& select);
  // Appends a row in the text format of COPY. Returns false after the last.
  absl::StatusOr<bool> AppendCopiedRow(std::string& text);

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

  absl::StatusOr<Result> Checked(PGresult* result) const;
  absl::StatusOr<PostgresType> TypeOf(Oid oid, int depth);
  absl::StatusOr<PostgresType> LookUpType(Oid oid, int depth);

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  std::map<Oid, PostgresType> types_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_DATABASES_POSTGRESQL_CONNECTION_H_
