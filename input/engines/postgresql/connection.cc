#include "curvesum/input/engines/postgresql/connection.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <set>
#include <span>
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
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL row_security = off;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = 'hex';
    SET LOCAL lc_monetary = 'C';)";

constexpr const char* kWaitASecond = "SET LOCAL lock_timeout = '1s'";
constexpr const char* kHardlyWait = "SET LOCAL lock_timeout = '5ms'";
constexpr const char* kOwnPath = "pg_catalog, pg_temp";
constexpr const char* kKeepLocks = "SAVEPOINT curvesum";

// Only this mode keeps a reader out, also while it is asked for. The lock may be on an index, or on
// a table behind a view.
constexpr const char* kBlocker = R"(
    SELECT concat('process ', l.pid, ' (' || nullif(concat_ws(', ', 'user ' || usename,
             nullif(application_name, ''), CASE backend_type WHEN 'startup' THEN 'the replay of the log' END), '') || ')',
           CASE WHEN relation <> ALL ($1::oid[]) THEN ', it seems, through ' || relation::regclass::text END)
    FROM pg_locks l LEFT JOIN pg_stat_activity a ON a.pid = l.pid
    WHERE mode = 'AccessExclusiveLock' AND locktype = 'relation' AND l.pid IS NOT NULL AND
          database = (SELECT oid FROM pg_database WHERE datname = current_database())
    ORDER BY relation = ANY ($1::oid[]) DESC, granted DESC LIMIT 1)";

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

// `connect` is one of libpq's functions for that.
PostgresHandle ConnectWith(decltype(&PQconnectdbParams) connect,
                           std::span<const std::pair<std::string, std::string>> parameters) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : parameters) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  PostgresHandle handle(connect(names.data(), values.data(), /*expand_dbname=*/1), PQfinish);
  PQsetNoticeProcessor(handle.get(), [](void*, const char*) {}, nullptr);
  return handle;
}

std::string_view WayRoundDenial(std::string_view message) {
  if (absl::StrContains(message, "large object"))
    return "; grant SELECT on it, or pass --exclude-tables pg_largeobject";
  if (absl::StrContains(message, "row-level security")) return "; use a role that has BYPASSRLS";
  if (absl::StrContains(message, "for schema")) return "; grant USAGE on it";
  return absl::StrContains(message, "for function") ? "; grant EXECUTE on it"
                                                    : "; grant SELECT on it";
}

}  // namespace

absl::Status FailureOf(const PGresult* result, PGconn* handle) {
  const auto field = [&](int code) -> std::string_view {
    const char* const text = PQresultErrorField(result, code);
    return text != nullptr ? text : "";
  };
  const std::string_view state = field(PG_DIAG_SQLSTATE);
  const std::string_view primary = field(PG_DIAG_MESSAGE_PRIMARY);
  const std::string message = OneLine(primary.empty() ? PQerrorMessage(handle) : primary);
  // A connection that ends so may have its last words only among libpq's own.
  if (state == "40001" || absl::StrContains(message, "conflict with recovery")) {
    return absl::UnavailableError(
        "the standby ended the snapshot, to replay a change that conflicts with it; turn on its "
        "hot_standby_feedback and raise its max_standby_streaming_delay, or read the primary");
  }
  if (PQstatus(handle) != CONNECTION_OK || field(PG_DIAG_SEVERITY_NONLOCALIZED) == "FATAL")
    return absl::UnavailableError("the connection was lost: " + message);
  if (state == "55P03") return absl::DeadlineExceededError(message);
  if (state == "42501")
    return absl::PermissionDeniedError(absl::StrCat(message, WayRoundDenial(message)));
  if (state == "0A000" && absl::StrContains(message, "during recovery"))
    return absl::FailedPreconditionError(
        message + "; a standby has no rows of an unlogged table, so read the primary");
  return absl::InvalidArgumentError(message);
}

std::string OidArray(const std::set<std::string>& oids) {
  return absl::StrCat("{", absl::StrJoin(oids, ","), "}");
}

absl::Status PostgresConnection::ListParameters(const DatabaseAddress& address) {
  // libpq quotes a URL that it cannot parse, so the password goes beside it.
  parameters_ = {{"dbname", "postgresql://" + address.place},
                 {"fallback_application_name", "curvesum"},
                 {"dbname", address.database}};
  if (address.user) parameters_.emplace_back("user", *address.user);
  if (address.password) parameters_.emplace_back("password", *address.password);
  int number = 0;
  for (const auto& [name, value] : address.parameters) {
    ++number;
    if (name == "ssl" && value == "true") {  // libpq knows this form only within a URL.
      parameters_.emplace_back("sslmode", "require");
    } else if (IsParameterOfLibpq(name)) {
      parameters_.emplace_back(name, value);
    } else {
      return absl::InvalidArgumentError(
          absl::StrCat("parameter ", number,
                       " of the URL is not one of libpq's, such as host, user, password "
                       "and sslmode; in a password, write & as %26"));
    }
  }
  return absl::OkStatus();
}

absl::Status PostgresConnection::Connect() {
  connection_ = ConnectWith(PQconnectdbParams, parameters_);
  if (PQstatus(connection_.get()) != CONNECTION_OK)
    return absl::UnavailableError(OneLine(PQerrorMessage(connection_.get())));
  socket_ = Descriptor(fcntl(PQsocket(connection_.get()), F_DUPFD_CLOEXEC, 0));
  cancel_.reset(PQcancelCreate(connection_.get()), PQcancelFinish);
  // The URL may have several hosts, and a name several addresses.
  parameters_.insert(parameters_.end(), {{"host", PQhost(connection_.get())},
                                         {"hostaddr", PQhostaddr(connection_.get())},
                                         {"port", PQport(connection_.get())}});
  return absl::OkStatus();
}

PostgresHandle PostgresConnection::StartAnother() const {
  return ConnectWith(PQconnectStartParams, parameters_);
}

absl::Status PostgresConnection::Open(const ConnectOptions& options) {
  waits_ = options.waits;
  CURVESUM_RETURN_IF_ERROR(ListParameters(options.address));
  CURVESUM_RETURN_IF_ERROR(Connect());
  if (version() < kOldestVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the server is PostgreSQL ", version() / 10000, ".", version() / 100 % 100,
                     ", and curvesum reads 10 and later; compare an export that COPY wrote"));
  }
  if (options.connections > 1) {
    const absl::Status status = Begin(/*shared=*/true);
    can_share_ = status.ok();
    if (status.ok()) return status;
    CURVESUM_RETURN_IF_ERROR(Run("ROLLBACK").status());
    waits_->Say(absl::StrCat("using one connection, since the snapshot cannot be shared: ",
                             status.message()));
  }
  return Begin(/*shared=*/false);
}

absl::Status PostgresConnection::Release() {
  if (PQtransactionStatus(connection_.get()) == PQTRANS_IDLE) return absl::OkStatus();
  path_ = Path::kUser;
  hardly_waits_ = false;
  sql_to_join_.clear();
  described_.clear();
  return Run("ROLLBACK").status();
}

absl::Status PostgresConnection::Renew(bool shared) { return Begin(shared && can_share_); }

// A database in SQL_ASCII holds bytes of no known encoding, which are taken as they are.
std::string PostgresConnection::SqlToBegin(std::string_view snapshot) const {
  return absl::StrCat(
      "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;",
      snapshot.empty() ? "" : absl::StrCat("SET TRANSACTION SNAPSHOT ", snapshot, ";"),
      version() >= kVersionWithTransactionTimeout ? "SET LOCAL transaction_timeout = 0;" : "",
      kSettings, kWaitASecond, "; SET LOCAL client_encoding = '",
      encoding() == "SQL_ASCII" ? "SQL_ASCII" : "UTF8", "';");
}

absl::Status PostgresConnection::Begin(bool shared) {
  // The SELECT starts the snapshot.
  const std::string begin =
      absl::StrCat(SqlToBegin(""), "SELECT pg_catalog.current_setting('search_path')",
                   shared ? ", pg_catalog.pg_backend_pid(), "
                            "pg_catalog.quote_literal(pg_catalog.pg_export_snapshot()), "
                            "pg_catalog.quote_literal(pg_catalog.current_setting('search_path'))"
                          : "");
  CURVESUM_ASSIGN_OR_RETURN(const Result result, Checked(PQexec(connection_.get(), begin.c_str())));
  const auto value = [&](int column) { return std::string(PQgetvalue(result.get(), 0, column)); };
  search_path_ = value(0);
  if (shared) {
    // More connections would wait for a pooler's few, or take them from others.
    if (value(1) != absl::StrCat(PQbackendPID(connection_.get())))
      return absl::UnimplementedError("the server is behind a pooler");
    sql_to_join_ =
        absl::StrCat(SqlToBegin(value(2)), "SELECT pg_catalog.set_config('search_path', ", value(3),
                     ", true);", kHardlyWait, ";", kKeepLocks);
  }
  return Run(kKeepLocks).status();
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
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY)
    return owned;
  return FailureOf(result, connection_.get());
}

absl::Status PostgresConnection::Use(Path path) {
  if (PQtransactionStatus(connection_.get()) == PQTRANS_INERROR) {
    CURVESUM_RETURN_IF_ERROR(Run(kUndoFailure).status());
    path_ = Path::kUser;
    hardly_waits_ = false;
  }
  if (!waits_->has_time_for_locks() && !std::exchange(hardly_waits_, true))
    CURVESUM_RETURN_IF_ERROR(Run(kHardlyWait).status());
  if (std::exchange(path_, path) == path) return absl::OkStatus();
  return Run("SELECT pg_catalog.set_config('search_path', $1, true)",
             path == Path::kUser ? search_path_ : kOwnPath)
      .status();
}

template <typename Attempt>
auto PostgresConnection::Patiently(Path path, Attempt attempt) -> decltype(attempt()) {
  return waits_->ForLocks(
      subject_, [this] { return Blocker(); },
      [&]() -> decltype(attempt()) {
        CURVESUM_RETURN_IF_ERROR(Use(path));
        return attempt();
      });
}

absl::Status PostgresConnection::TryAgain() {
  return waits_->TryAgain(subject_, [this] { return Blocker(); });
}

std::string PostgresConnection::Blocker() {
  // Or else the list of sessions would be the one that this transaction saw first.
  if (!Use(Path::kCatalogue).ok() || !Run("SELECT pg_stat_clear_snapshot()").ok()) return "";
  const Rows found = Run(kBlocker, OidArray(subject_oids_)).value_or(Rows());
  return found.empty() ? "" : found[0][0];
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::Query(
    const std::string& sql, const std::optional<std::string>& parameter) {
  if (PQtransactionStatus(connection_.get()) != PQTRANS_IDLE)
    return Patiently(Path::kCatalogue, [&] { return Run(sql, parameter); });
  // The two are one transaction.
  const std::string both =
      absl::StrCat("SELECT pg_catalog.set_config('search_path', '", kOwnPath, "', true);", sql);
  return RowsOf(PQexec(connection_.get(), both.c_str()));
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::Run(
    const std::string& sql, const std::optional<std::string>& parameter) {
  const char* const value = parameter ? parameter->c_str() : nullptr;
  return RowsOf(PQexecParams(connection_.get(), sql.c_str(), parameter ? 1 : 0, nullptr, &value,
                             nullptr, nullptr, 0));
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::RowsOf(PGresult* given) const {
  CURVESUM_ASSIGN_OR_RETURN(const Result result, Checked(given));
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int field = 0; field < PQnfields(result.get()); ++field)
      rows[row].emplace_back(PQgetvalue(result.get(), row, field));
  }
  return rows;
}

// All of it takes one round trip.
absl::Status PostgresConnection::DescribeAndKeepLocks(std::span<const std::string> statements) {
  PGconn* const handle = connection_.get();
  const auto describe = [&](const std::string& sql) {
    return PQsendPrepare(handle, "", sql.c_str(), 0, nullptr) == 1 &&
           PQsendDescribePrepared(handle, "") == 1;
  };
  const auto run = [&](const char* sql) {
    return PQsendQueryParams(handle, sql, 0, nullptr, nullptr, nullptr, nullptr, 0) == 1;
  };
  // A wait is left to the statement's own turn, when it has a name and counts.
  const bool hurries = statements.size() > 1 && !hardly_waits_;
  const bool sent = PQenterPipelineMode(handle) == 1 && (!hurries || run(kHardlyWait)) &&
                    std::ranges::all_of(statements, describe) && (!hurries || run(kWaitASecond)) &&
                    run("RELEASE SAVEPOINT curvesum") && run(kKeepLocks) &&
                    PQpipelineSync(handle) == 1;
  if (!sent) return FailureOf(nullptr, handle);
  std::vector<absl::StatusOr<Result>> results(2 * statements.size() + (hurries ? 4 : 2));
  for (absl::StatusOr<Result>& result : results) {
    result = Checked(PQgetResult(handle));
    PQclear(PQgetResult(handle));  // A null follows each.
  }
  PQclear(PQgetResult(handle));  // That of the end.
  PQexitPipelineMode(handle);
  for (const absl::StatusOr<Result>& result : results) CURVESUM_RETURN_IF_ERROR(result.status());
  for (size_t i = 0; i < statements.size(); ++i)
    described_.emplace(statements[i], *std::move(results[2 * i + (hurries ? 2 : 1)]));
  return absl::OkStatus();
}

void PostgresConnection::DescribeAhead(std::span<const std::string> statements) {
  if (Use(Path::kUser).ok()) DescribeAndKeepLocks(statements).IgnoreError();
}

absl::StatusOr<std::vector<PostgresConnection::Column>> PostgresConnection::Describe(
    const std::string& sql) {
  CURVESUM_RETURN_IF_ERROR(Patiently(Path::kUser, [&] {
    return described_.contains(sql) ? absl::OkStatus() : DescribeAndKeepLocks({&sql, 1});
  }));
  const Result result = std::move(described_.extract(sql).mapped());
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
    CURVESUM_ASSIGN_OR_RETURN(table::OwnType type, TypeOf(PQftype(result.get(), i), 0));
    columns.push_back({PQfname(result.get(), i), std::move(type), PQfmod(result.get(), i),
                       type_names_[calls[i]]});
  }
  return columns;
}

absl::StatusOr<table::OwnType> PostgresConnection::TypeOf(Oid oid, int depth) {
  if (const std::optional<table::OwnType> known = TypeOfOid(oid)) return *known;
  if (depth > kMostTypeDepth) return absl::InvalidArgumentError("a type is nested too deeply");
  if (!types_.contains(oid)) {
    CURVESUM_ASSIGN_OR_RETURN(types_[oid], LookUpType(oid, depth + 1));
  }
  return types_[oid];
}

absl::StatusOr<table::OwnType> PostgresConnection::LookUpType(Oid oid, int depth) {
  if (oid == kMoneyOid) {
    CURVESUM_RETURN_IF_ERROR(Query("SET LOCAL lc_monetary TO DEFAULT").status());
    CURVESUM_ASSIGN_OR_RETURN(const Rows local, Query(kLocalMoney));
    CURVESUM_RETURN_IF_ERROR(Query("SET LOCAL lc_monetary = 'C'").status());
    return table::OwnType{.form = table::OwnType::Form::kMoney,
                          .size = static_cast<uint8_t>(OidIn(local[0][0])),
                          .pattern = local[0][1]};
  }
  CURVESUM_ASSIGN_OR_RETURN(const Rows found, Query(R"(
      SELECT t.typbasetype, e.oid, e.typdelim, t.typrelid
      FROM pg_type t LEFT JOIN pg_type e ON e.typarray = t.oid
      WHERE t.oid = $1)",
                                                    absl::StrCat(oid)));
  if (found.empty()) return table::OwnType();
  const std::vector<std::string>& about = found.front();
  if (const Oid base = OidIn(about[0]); base != InvalidOid) return TypeOf(base, depth);
  if (const Oid element = OidIn(about[1]); element != InvalidOid) {
    CURVESUM_ASSIGN_OR_RETURN(table::OwnType type, TypeOf(element, depth));
    return ArrayOf(std::move(type), about[2][0]);
  }
  if (OidIn(about[3]) == InvalidOid) return table::OwnType();
  table::OwnType type = {.type = ValueType::kJson, .form = table::OwnType::Form::kStruct};
  CURVESUM_ASSIGN_OR_RETURN(const Rows fields, Query(R"(
      SELECT attname, atttypid FROM pg_attribute
      WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped ORDER BY attnum)",
                                                     about[3]));
  for (const std::vector<std::string>& field : fields) {
    CURVESUM_ASSIGN_OR_RETURN(type.parts.emplace_back(), TypeOf(OidIn(field[1]), depth));
    type.parts.back().name = field[0];
  }
  return type;
}

absl::StatusOr<PostgresConnection::Rows> PostgresConnection::QueryAsUser(const std::string& sql) {
  return Patiently(Path::kUser, [&] { return Run(sql); });
}

absl::StatusOr<PGconn*> PostgresConnection::Lend() {
  CURVESUM_RETURN_IF_ERROR(Use(Path::kUser));
  return connection_.get();
}

}  // namespace curvesum::input
