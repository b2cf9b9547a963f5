#ifndef CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_
#define CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/descriptor.h"
#include "curvesum/input/engines/database.h"
#include "curvesum/input/engines/postgresql/values.h"
#include "curvesum/input/engines/waits.h"
#include "libpq-fe.h"

namespace curvesum::input {

using PostgresHandle = std::unique_ptr<PGconn, decltype(&PQfinish)>;
using PostgresResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

// The error in a result, which may be null. It is kDeadlineExceeded for a lock that was not had.
absl::Status FailureOf(const PGresult* result, PGconn* handle);

// Undoes a failed statement, but keeps the snapshot and the locks on what has been described.
inline constexpr const char* kUndoFailure = "ROLLBACK TO SAVEPOINT curvesum";

// A session of libpq, whose settings make the server print each value whole and in one way.
class PostgresConnection {
 public:
  struct Column {
    std::string name;
    table::OwnType type;
    int modifier = -1;
    std::string native_type = {};  // As SQL names it under the user's search path.
  };
  using Rows = std::vector<std::vector<std::string>>;

  // Starts the snapshot.
  absl::Status Open(const ConnectOptions& options);

  // Ends it, if there is one. Until Renew starts another, only Query may be called. Others can join
  // the new one if it is `shared`, and they could join the first.
  absl::Status Release();
  absl::Status Renew(bool shared);

  // Starts to connect to the same server, without waiting. Such a connection joins the snapshot by
  // `sql_to_join`, which is empty if none can. It hardly waits for a lock, since it would wait
  // behind statements that wait for this one.
  PostgresHandle StartAnother() const;
  const std::string& sql_to_join() const { return sql_to_join_; }

  // Names what the next statements are about, for the message if one has to wait for a lock.
  void WorkOn(std::string subject, std::set<std::string> oids = {}) {
    subject_ = std::move(subject);
    subject_oids_ = std::move(oids);
  }

  int version() const { return PQserverVersion(connection_.get()); }
  std::string_view encoding() const;
  // The user's own, which is in force only where a method says so.
  const std::string& search_path() const { return search_path_; }

  // Runs one statement of ours, which within a snapshot may use $1. Its names are looked up in
  // pg_catalog alone. A NULL becomes empty text.
  absl::StatusOr<Rows> Query(const std::string& sql,
                             const std::optional<std::string>& parameter = {});

  // The rest run under the user's search path, which queries, views and the text of a
  // regclass depend on. So whatever we add to their SQL must name its schema, operators too.

  // The columns of one statement, which is not run. The locks so far are then kept for good.
  absl::StatusOr<std::vector<Column>> Describe(const std::string& sql);
  // Spares the round trips of describing each of these, unless one fails.
  void DescribeAhead(std::span<const std::string> statements);
  absl::StatusOr<Rows> QueryAsUser(const std::string& sql);
  // For a caller that sends its own statements. It must take all their results before any other
  // call.
  absl::StatusOr<PGconn*> Lend();
  // For that caller: as Waits::TryAgain.
  absl::Status TryAgain();

  // As Database::Interrupt. The server is asked to drop the statement too.
  void Interrupt();

 private:
  using Result = PostgresResult;
  enum class Path : uint8_t { kUser, kCatalogue };

  absl::Status ListParameters(const DatabaseAddress& address);
  absl::Status Connect();
  std::string SqlToBegin(std::string_view snapshot) const;
  absl::Status Begin(bool shared);
  absl::StatusOr<Result> Checked(PGresult* result) const;
  absl::StatusOr<Rows> RowsOf(PGresult* result) const;
  absl::Status Use(Path path);
  // Returns attempt(), which runs under that path, and again if it has to wait for a lock.
  template <typename Attempt>
  auto Patiently(Path path, Attempt attempt) -> decltype(attempt());
  std::string Blocker();
  absl::StatusOr<Rows> Run(const std::string& sql,
                           const std::optional<std::string>& parameter = {});
  absl::Status DescribeAndKeepLocks(std::span<const std::string> statements);
  absl::StatusOr<table::OwnType> TypeOf(Oid oid, int depth);
  absl::StatusOr<table::OwnType> LookUpType(Oid oid, int depth);

  std::vector<std::pair<std::string, std::string>> parameters_;
  PostgresHandle connection_{nullptr, PQfinish};
  std::shared_ptr<Waits> waits_;
  std::string subject_ = "the catalogue";
  std::set<std::string> subject_oids_;
  std::string sql_to_join_;
  bool can_share_ = false;
  Descriptor socket_;  // A copy, which stays valid when libpq closes its own.
  std::shared_ptr<PGcancelConn> cancel_;
  std::string search_path_;
  Path path_ = Path::kUser;
  bool hardly_waits_ = false;
  std::map<std::string, Result> described_;  // And not yet asked for.
  std::map<Oid, table::OwnType> types_;
  std::map<std::string, std::string> type_names_;  // By the call of format_type that gives each.
};

// As the text of an array.
std::string OidArray(const std::set<std::string>& oids);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_POSTGRESQL_CONNECTION_H_
