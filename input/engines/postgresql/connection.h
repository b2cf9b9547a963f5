#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/postgresql/values.h"
#include "libpq-fe.h"

namespace curvesum::input {

// A session of libpq, whose settings make the server print each value whole and in one way.
class PostgresConnection {
 public:
  struct Column {
    std::string name;
    PostgresType type;
    int modifier = -1;
    std::string native_type = {};  // As SQL names it under the user's search path.
  };
  using Rows = std::vector<std::vector<std::string>>;

  // Starts the snapshot.
  absl::Status Open(const DatabaseAddress& address);

  int version() const { return PQserverVersion(connection_.get()); }
  std::string_view encoding() const;
  // The user's own, which is in force only where a method says so.
  const std::string& search_path() const { return search_path_; }

  // Runs one statement of ours, which may use $1. Its names are looked up in pg_catalog alone. A
  // NULL becomes empty text.
  absl::StatusOr<Rows> Query(const std::string& sql,
                             const std::optional<std::string>& parameter = {});

  // The next three run under the user's search path, which queries, views and the text of a
  // regclass depend on. So whatever we add to their SQL must name its schema, operators too.

  // The columns of one statement, which is not run.
  absl::StatusOr<std::vector<Column>> Describe(const std::string& sql);
  absl::StatusOr<Rows> QueryAsUser(const std::string& sql);
  absl::Status StartCopy(const std::string& select);

  // Appends a row in the text format of COPY. Returns false after the last.
  absl::StatusOr<bool> AppendCopiedRow(std::string& text);

  // As Database::Interrupt. The server is asked to drop the statement too.
  void Interrupt();

 private:
  using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;
  enum class Path : uint8_t { kUser, kCatalogue };

  absl::Status Connect(const DatabaseAddress& address);
  absl::StatusOr<Result> Checked(PGresult* result) const;
  absl::Status Use(Path path);
  absl::StatusOr<Rows> Run(const std::string& sql,
                           const std::optional<std::string>& parameter = {});
  absl::StatusOr<PostgresType> TypeOf(Oid oid, int depth);
  absl::StatusOr<PostgresType> LookUpType(Oid oid, int depth);

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
  Descriptor socket_;  // A copy, which stays valid when libpq closes its own.
  std::shared_ptr<PGcancelConn> cancel_;
  std::string search_path_;
  Path path_ = Path::kUser;
  std::map<Oid, PostgresType> types_;
  std::map<std::string, std::string> type_names_;  // By the call of format_type that gives each.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_
