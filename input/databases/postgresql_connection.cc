#include "curvesum/input/databases/postgresql_connection.h"

#include <poll.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"
#include "curvesum/input/databases/database.h"

namespace curvesum::input {
namespace {

// With row security off, a table whose policies would hide rows gives an error.
constexpr const char* kBegin = R"(
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL row_security = off;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = 'hex';
    SET LOCAL lc_monetary = 'C';
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SELECT 1)";

constexpr int kMostTypeDepth = 32;

Oid OidIn(const std::string& text) {
  Oid oid = InvalidOid;
  return absl::SimpleAtoi(text, &oid) ? oid : InvalidOid;
}

}  // namespace

absl::Status PostgresConnection::Open(const DatabaseAddress& address) {
  // libpq quotes a URL that it cannot parse, so the password goes beside it.
  const std::string url = "postgresql://" + address.place;
  std::vector<const char*> names = {"dbname", "fallback_application_name"};
  std::vector<const char*> values = {url.c_str(), "curvesum"};
  const auto add = [&](const char* name, const char* value) {
    names.push_back(name);
    values.push_back(value);
  };
  add("dbname", address.database.c_str());
  if (address.user) add("user", address.user->c_str());
  if (address.password) add("password", address.password->c_str());
  for (const auto& [name, value] : address.parameters) add(name.c_str(), value.c_str());
  add(nullptr, nullptr);
  connection_.reset(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK)
    return absl::UnavailableError(OneLine(PQerrorMessage(connection_.get())));
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);

  // A database in SQL_ASCII holds bytes of no known encoding, which are taken as they are.
  const char* const stored = PQparameterStatus(connection_.get(), "server_encoding");
  const bool bytes = stored != nullptr && std::string_view(stored) == "SQL_ASCII";
  const std::string begin =
      absl::StrCat(kBegin, "; SET LOCAL client_encoding = '", bytes ? "SQL_ASCII" : "UTF8", "'");
  return Checked(PQexec(connection_.get(), begin.c_str())).status();
}

absl::StatusOr<PostgresConnection::Result> PostgresConnection::Checked(PGresult* result) const {
  Result owned(result, PQclear);
  const ExecStatusType status = PQresultStatus(result);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_OUT ||
      status == PGRES_EMPTY_QUERY)
    return owned;
  const char* const primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const std::string message =
      OneLine(primary != nullptr ? primary : PQerrorMessage(connection_.get()));
  if (PQstatus(connection_.get()) != CONNECTION_OK)
    return absl::UnavailableError("the connection was lost: " + message);
  const char* const state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  return state != nullptr && std::string_view(state) == "42501"
             ? absl::PermissionDeniedError(message)
             : absl::InvalidArgumentError(message);
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::Query(
    const std::string& sql, const std::optional<std::string>& parameter) {
  const char* const value = parameter ? parameter->c_str() : nullptr;
  CURVESUM_ASSIGN_OR_RETURN(const Result result,
                            Checked(PQexecParams(connection_.get(), sql.c_str(), parameter ? 1 : 0,
                                                 nullptr, &value, nullptr, nullptr, 0)));
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int field = 0; field < PQnfields(result.get()); ++field)
      rows[row].emplace_back(PQgetvalue(result.get(), row, field));
  }
  return rows;
}

absl::StatusOr<std::vector<PostgresConnection::Column>> PostgresConnection::Describe(
    const std::string& sql) {
  CURVESUM_RETURN_IF_ERROR(
      Checked(PQprepare(connection_.get(), "", sql.c_str(), 0, nullptr)).status());
  CURVESUM_ASSIGN_OR_RETURN(const Result result,
                            Checked(PQdescribePrepared(connection_.get(), "")));
  std::vector<Column> columns;
  for (int i = 0; i < PQnfields(result.get()); ++i) {
    CURVESUM_ASSIGN_OR_RETURN(PostgresType type, TypeOf(PQftype(result.get(), i), 0));
    columns.push_back({PQfname(result.get(), i), std::move(type)});
  }
  return columns;
}

absl::StatusOr<PostgresType> PostgresConnection::TypeOf(Oid oid, int depth) {
  if (const std::optional<PostgresType> known = PostgresType::OfOid(oid)) return *known;
  if (depth > kMostTypeDepth) return absl::InvalidArgumentError("a type is nested too deeply");
  if (!types_.contains(oid)) {
    CURVESUM_ASSIGN_OR_RETURN(types_[oid], LookUpType(oid, depth + 1));
  }
  return types_[oid];
}

absl::StatusOr<PostgresType> PostgresConnection::LookUpType(Oid oid, int depth) {
  CURVESUM_ASSIGN_OR_RETURN(const Rows found, Query(R"(
      SELECT t.typbasetype, e.oid, e.typdelim, t.typrelid
      FROM pg_catalog.pg_type t LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid
      WHERE t.oid = $1)",
                                                    absl::StrCat(oid)));
  if (found.empty()) return PostgresType();
  const std::vector<std::string>& about = found.front();
  if (const Oid base = OidIn(about[0]); base != InvalidOid) return TypeOf(base, depth);
  PostgresType type = {.value_type = ValueType::kJson};
  if (const Oid element = OidIn(about[1]); element != InvalidOid) {
    type.kind = PostgresType::Kind::kArray;
    type.delimiter = about[2][0];
    CURVESUM_ASSIGN_OR_RETURN(type.children.emplace_back(), TypeOf(element, depth));
    return type;
  }
  if (OidIn(about[3]) == InvalidOid) return PostgresType();
  type.kind = PostgresType::Kind::kComposite;
  CURVESUM_ASSIGN_OR_RETURN(const Rows fields, Query(R"(
      SELECT attname, atttypid FROM pg_catalog.pg_attribute
      WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
                                                     about[3]));
  for (const std::vector<std::string>& field : fields) {
    CURVESUM_ASSIGN_OR_RETURN(type.children.emplace_back(), TypeOf(OidIn(field[1]), depth));
    type.children.back().name = field[0];
  }
  return type;
}

absl::Status PostgresConnection::StartCopy(const std::string& select) {
  // The line end closes a comment.
  return Query(absl::StrCat("COPY (", select, "\n) TO STDOUT")).status();
}

absl::StatusOr<bool> PostgresConnection::AppendCopiedRow(std::string& text) {
  char* row = nullptr;
  int size = PQgetCopyData(connection_.get(), &row, /*async=*/1);
  if (size == 0) {
    // The server pays for waking us at each 8 KiB that it sends, so let a few of those gather.
    pollfd socket = {.fd = PQsocket(connection_.get()), .events = POLLIN, .revents = 0};
    if (poll(&socket, 1, 0) == 0) std::this_thread::sleep_for(std::chrono::microseconds(150));
    size = PQgetCopyData(connection_.get(), &row, /*async=*/0);
  }
  const std::unique_ptr<char, decltype(&PQfreemem)> owned(row, PQfreemem);
  if (size >= 0) {
    text.append(row, size);
    return true;
  }
  // Only the last message shows whether the rows were all.
  CURVESUM_RETURN_IF_ERROR(Checked(size == -1 ? PQgetResult(connection_.get()) : nullptr).status());
  PQclear(PQgetResult(connection_.get()));
  return false;
}

}  // namespace curvesum::input
