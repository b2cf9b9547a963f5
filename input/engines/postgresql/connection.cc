#include "curvesum/input/engines/postgresql/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/database.h"

namespace curvesum::input {
namespace {

constexpr int kOldestVersion = 100000;
constexpr int kVersionWithTransactionTimeout = 170000;

// With row security off, a table whose policies would hide rows gives an error.
constexpr const char* kSettings = R"(
    SET LOCAL statement_timeout = 0;
    SET LOCAL lock_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL row_security = off;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = 'hex';
    SET LOCAL lc_monetary = 'C';)";

constexpr int kMostTypeDepth = 32;

constexpr Oid kMoneyOid = 790;
constexpr const char* kLocalMoney = R"(
    SELECT digits, concat(most::money, chr(10), (-most)::money)
    FROM scale(0::money::numeric) AS digits, power(10::numeric, 18 - digits) AS most)";

Oid OidIn(const std::string& text) {
  Oid oid = InvalidOid;
  return absl::SimpleAtoi(text, &oid) ? oid : InvalidOid;
}

bool IsParameterOfLibpq(std::string_view name) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse("", nullptr), PQconninfoFree);
  for (const PQconninfoOption* each = options.get(); each != nullptr && each->keyword != nullptr;
       ++each) {
    if (each->keyword == name) return true;
  }
  return false;
}

}  // namespace

absl::Status PostgresConnection::Connect(const DatabaseAddress& address) {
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
  int number = 0;
  for (const auto& [name, value] : address.parameters) {
    ++number;
    if (name == "ssl" && value == "true") {  // libpq knows this form only within a URL.
      add("sslmode", "require");
    } else if (IsParameterOfLibpq(name)) {
      add(name.c_str(), value.c_str());
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("parameter ", number,
                       " of the URL is not one of libpq's, such as host, user, password "
                       "and sslmode; in a password, write & as %26"));
    }
  }
  add(nullptr, nullptr);
  connection_.reset(PQconnectdbParams(names.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK)
    return absl::UnavailableError(OneLine(PQerrorMessage(connection_.get())));
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
  socket_ = Descriptor(fcntl(PQsocket(connection_.get()), F_DUPFD_CLOEXEC, 0));
  cancel_.reset(PQcancelCreate(connection_.get()), PQcancelFinish);
  return absl::OkStatus();
}

absl::Status PostgresConnection::Open(const DatabaseAddress& address) {
  CURVESUM_RETURN_IF_ERROR(Connect(address));
  if (version() < kOldestVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the server is PostgreSQL ", version() / 10000, ".", version() / 100 % 100,
                     ", and curvesum reads 10 and later; compare an export that COPY wrote"));
  }
  // A database in SQL_ASCII holds bytes of no known encoding, which are taken as they are. The
  // SELECT starts the snapshot.
  const std::string begin = absl::StrCat(
      "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;",
      version() >= kVersionWithTransactionTimeout ? "SET LOCAL transaction_timeout = 0;" : "",
      kSettings, "SET LOCAL client_encoding = '", encoding() == "SQL_ASCII" ? "SQL_ASCII" : "UTF8",
      "'; SELECT pg_catalog.current_setting('search_path')");
  CURVESUM_ASSIGN_OR_RETURN(const Result path, Checked(PQexec(connection_.get(), begin.c_str())));
  search_path_ = PQgetvalue(path.get(), 0, 0);
  return absl::OkStatus();
}

std::string_view PostgresConnection::encoding() const {
  const char* const name = PQparameterStatus(connection_.get(), "server_encoding");
  return name != nullptr ? name : "";
}

void PostgresConnection::Interrupt() {
  shutdown(socket_.number(), SHUT_RDWR);
  // A server that does not answer must not hold us up.
  std::packaged_task<void()> request([cancel = cancel_] { PQcancelBlocking(cancel.get()); });
  const std::future<void> sent = request.get_future();
  std::thread(std::move(request)).detach();
  sent.wait_for(std::chrono::milliseconds(500));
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
  if (state == nullptr || std::string_view(state) != "42501")
    return absl::InvalidArgumentError(message);
  return absl::PermissionDeniedError(
      absl::StrCat(message, absl::StrContains(message, "large object")
                                ? "; grant SELECT on it, or pass --exclude-tables pg_largeobject"
                                : ""));
}

absl::Status PostgresConnection::Use(Path path) {
  if (std::exchange(path_, path) == path) return absl::OkStatus();
  return Run("SELECT pg_catalog.set_config('search_path', $1, true)",
             path == Path::kUser ? search_path_ : "pg_catalog, pg_temp")
      .status();
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::Query(
    const std::string& sql, const std::optional<std::string>& parameter) {
  CURVESUM_RETURN_IF_ERROR(Use(Path::kCatalogue));
  return Run(sql, parameter);
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::Run(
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
  CURVESUM_RETURN_IF_ERROR(Use(Path::kUser));
  CURVESUM_RETURN_IF_ERROR(
      Checked(PQprepare(connection_.get(), "", sql.c_str(), 0, nullptr)).status());
  CURVESUM_ASSIGN_OR_RETURN(const Result result,
                            Checked(PQdescribePrepared(connection_.get(), "")));
  std::vector<std::string> calls;
  std::set<std::string> unknown;
  for (int i = 0; i < PQnfields(result.get()); ++i) {
    calls.push_back(absl::StrCat("pg_catalog.format_type('", PQftype(result.get(), i), "', ",
                                 PQfmod(result.get(), i), ")"));
    if (!type_names_.contains(calls.back())) unknown.insert(calls.back());
  }
  if (!unknown.empty()) {
    CURVESUM_ASSIGN_OR_RETURN(const Rows names, Run("SELECT " + absl::StrJoin(unknown, ", ")));
    for (size_t i = 0; const std::string& call : unknown) type_names_[call] = names[0][i++];
  }
  std::vector<Column> columns;
  for (int i = 0; i < std::ssize(calls); ++i) {
    CURVESUM_ASSIGN_OR_RETURN(PostgresType type, TypeOf(PQftype(result.get(), i), 0));
    columns.push_back({PQfname(result.get(), i), std::move(type), PQfmod(result.get(), i),
                       type_names_[calls[i]]});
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
  if (oid == kMoneyOid) {
    CURVESUM_RETURN_IF_ERROR(Query("SET LOCAL lc_monetary TO DEFAULT").status());
    CURVESUM_ASSIGN_OR_RETURN(const Rows local, Query(kLocalMoney));
    CURVESUM_RETURN_IF_ERROR(Query("SET LOCAL lc_monetary = 'C'").status());
    return PostgresType{.form = table::OwnType::Form::kMoney,
                        .scale_of_money = static_cast<uint8_t>(OidIn(local[0][0])),
                        .largest_money = local[0][1]};
  }
  CURVESUM_ASSIGN_OR_RETURN(const Rows found, Query(R"(
      SELECT t.typbasetype, e.oid, e.typdelim, t.typrelid
      FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid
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
      SELECT attname, atttypid FROM pg_attribute
      WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
                                                     about[3]));
  for (const std::vector<std::string>& field : fields) {
    CURVESUM_ASSIGN_OR_RETURN(type.children.emplace_back(), TypeOf(OidIn(field[1]), depth));
    type.children.back().name = field[0];
  }
  return type;
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::QueryAsUser(const std::string& sql) {
  CURVESUM_RETURN_IF_ERROR(Use(Path::kUser));
  return Run(sql);
}

absl::Status PostgresConnection::StartCopy(const std::string& select) {
  // The line end closes a comment.
  return QueryAsUser(absl::StrCat("COPY (", select, "\n) TO STDOUT")).status();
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
