#include "curvesum/input/engines/mysql/connection.h"

#include <dlfcn.h>

#include <array>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/engines/mysql/option_files.h"
#include "curvesum/input/engines/mysql/settings.h"
#include "mariadb/errmsg.h"
#include "mariadb/mysqld_error.h"
#include "openssl/ssl.h"
#include "openssl/x509v3.h"

namespace curvesum::input {
namespace {

// The long time-outs leave room for the other side of a diff, which may be read meanwhile.
constexpr std::array kSettings = {
    "SET NAMES utf8mb4",
    "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, sql_big_selects = 1, "
    "group_concat_max_len = 1073741824, sql_notes = 0, net_write_timeout = 3600, "
    "wait_timeout = 2147483, lock_wait_timeout = 1",
    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
};
constexpr unsigned kStatementTimedOut = 3024;
constexpr const char* kMysqlTimeouts = "SET max_execution_time = 0";
constexpr const char* kMariadbTimeouts =
    "SET max_statement_time = 0, idle_transaction_timeout = 0, "
    "idle_readonly_transaction_timeout = 0";

// The library's ways of logging in lie beside this plugin.
std::string FolderOfLogins() {
  Dl_info self = {};
  dladdr(&kSettings, &self);
  return std::filesystem::path(self.dli_fname).replace_filename("logins");
}

// For the callback below, which the library gives nothing of ours.
struct Handshake {
  MYSQL* mysql;
  const char* host;
  SslMode mode;
  std::string fault = {};
};
thread_local Handshake* handshake = nullptr;

// The start of the library's MARIADB_TLS, whose header cannot be included by itself.
struct TlsSession {
  void* data;
  void* transport;
  SSL* ssl;
};

std::string FaultOfCertificate(const SSL* ssl, const char* host, SslMode mode) {
  if (mode < SslMode::kVerifyCa) return "";
  X509* const certificate = SSL_get0_peer_certificate(ssl);
  if (certificate == nullptr) return "there is none";
  if (const long result = SSL_get_verify_result(ssl); result != X509_V_OK)
    return absl::StrCat(X509_verify_cert_error_string(result), "; name its authority with ssl-ca");
  const bool named = X509_check_ip_asc(certificate, host, 0) == 1 ||
                     X509_check_host(certificate, host, 0, 0, nullptr) == 1;
  if (named || mode == SslMode::kVerifyCa) return "";
  return absl::StrCat("it is not for the host ", Quoted(host),
                      "; VERIFY_CA would check only its authority");
}

// It is called before the password is sent. The library's own check accepts any certificate on a
// loopback address, where a tunnel may end.
int CheckCertificate(const TlsSession* session, unsigned /*checks*/) {
  handshake->fault = FaultOfCertificate(session->ssl, handshake->host, handshake->mode);
  const bool sound = handshake->fault.empty();
  handshake->mysql->net.tls_verify_status =
      sound ? MARIADB_TLS_VERIFY_OK : MARIADB_TLS_VERIFY_ERROR;
  return sound ? 0 : 1;
}

void SetTlsOptions(MYSQL* mysql, const MysqlSettings& settings, SslMode mode) {
  // The library refuses a server without TLS only if it is to verify it. Otherwise it would go on
  // as if it had TLS, and send the password in the clear.
  const auto encrypt = static_cast<my_bool>(mode != SslMode::kDisabled);
  mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &encrypt);
  mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  if (mode == SslMode::kDisabled) return;
  mysql_optionsv(mysql, MARIADB_OPT_TLS_VERIFICATION_CALLBACK, CheckCertificate);
  const std::pair<const char*, mysql_option> options[] = {
      {"ssl-ca", MYSQL_OPT_SSL_CA},
      {"ssl-capath", MYSQL_OPT_SSL_CAPATH},
      {"ssl-cert", MYSQL_OPT_SSL_CERT},
      {"ssl-key", MYSQL_OPT_SSL_KEY},
      {"ssl-crl", MYSQL_OPT_SSL_CRL},
      {"ssl-crlpath", MYSQL_OPT_SSL_CRLPATH},
      {"ssl-cipher", MYSQL_OPT_SSL_CIPHER},
      {"ssl-passphrase", MARIADB_OPT_TLS_PASSPHRASE},
      {"tls-version", MARIADB_OPT_TLS_VERSION}};
  for (const auto& [name, option] : options) {
    if (const char* value = settings.Find(name)) mysql_options(mysql, option, value);
  }
}

absl::StatusOr<MysqlConnection> LogIn(const MysqlSettings& settings, SslMode mode) {
  MysqlConnection connection(mysql_init(nullptr), mysql_close);
  MYSQL* const mysql = connection.get();
  if (mysql == nullptr) throw std::bad_alloc();
  const unsigned no = 0;
  mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no);
  mysql_options(mysql, MYSQL_PLUGIN_DIR, FolderOfLogins().c_str());
  mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  SetTlsOptions(mysql, settings, mode);
  if (const char* key = settings.Find("server-public-key"))
    mysql_options(mysql, MYSQL_SERVER_PUBLIC_KEY, key);
  unsigned seconds = 0;
  if (const char* limit = settings.Find("connect-timeout");
      limit != nullptr && absl::SimpleAtoi(limit, &seconds))
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
  const unsigned protocol = settings.over_socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);

  Handshake own = {mysql, settings.over_socket ? "localhost" : settings.Find("host"), mode};
  handshake = &own;
  const bool connected = mysql_real_connect(mysql, own.host, settings.Find("user"),
                                            settings.Find("password"), settings.Find("database"),
                                            settings.port, settings.Find("socket"), 0) != nullptr;
  handshake = nullptr;
  if (!own.fault.empty())
    return absl::UnavailableError("the server's certificate is refused: " + own.fault);
  if (connected) return connection;
  if (mode == SslMode::kPreferred && mysql_errno(mysql) == CR_SSL_CONNECTION_ERROR)
    return LogIn(settings, SslMode::kDisabled);
  return absl::UnavailableError(mysql_error(mysql));
}

// Returns whether the server is MariaDB. A proxy may greet with a version of its own, so it asks.
absl::StatusOr<bool> RequireRecentServer(MYSQL* mysql) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlRows rows, RunOnMysql(mysql, "SELECT VERSION() LIMIT 1"));
  const std::string text = rows.empty() ? "" : rows[0][0];
  const bool mariadb = mariadb_connection(mysql) != 0 || absl::StrContains(text, "MariaDB");
  const std::array<std::string_view, 2> numbers = absl::StrSplit(text, '.');
  std::pair<int, int> version;
  if (absl::SimpleAtoi(numbers[0], &version.first) &&
      absl::SimpleAtoi(numbers[1], &version.second) &&
      version < (mariadb ? std::pair(10, 3) : std::pair(5, 7))) {
    return absl::UnimplementedError(absl::StrCat(
        "the server has the version ", text,
        ", and curvesum reads MySQL from 5.7 and MariaDB from 10.3; compare an export"));
  }
  return mariadb;
}

}  // namespace

absl::Status MysqlFailure(unsigned number, std::string_view message) {
  if (number == CR_OUT_OF_MEMORY) return OutOfMemory();
  if (number == ER_TABLEACCESS_DENIED_ERROR || number == ER_COLUMNACCESS_DENIED_ERROR)
    return absl::PermissionDeniedError(absl::StrCat(message, "; grant SELECT on it"));
  if (number == ER_LOCK_WAIT_TIMEOUT) return absl::DeadlineExceededError(message);
  if (number == ER_LOCK_DEADLOCK) return absl::AbortedError(message);  // It ends the transaction.
  if (number == kStatementTimedOut) return absl::CancelledError(message);
  if (number == CR_SERVER_LOST || number == CR_SERVER_GONE_ERROR)
    return absl::UnavailableError(absl::StrCat("the connection was lost: ", message));
  return absl::InvalidArgumentError(message);
}

absl::StatusOr<MysqlRows> RunOnMysql(MYSQL* mysql, const std::string& sql) {
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(
      mysql_real_query(mysql, sql.data(), sql.size()) == 0 ? mysql_store_result(mysql) : nullptr,
      mysql_free_result);
  if (mysql_errno(mysql) != 0) return MysqlFailure(mysql_errno(mysql), mysql_error(mysql));
  MysqlRows rows(result != nullptr ? mysql_num_rows(result.get()) : 0);
  for (std::vector<std::string>& row : rows) {
    for (const char* cell :
         std::span(mysql_fetch_row(result.get()), mysql_num_fields(result.get())))
      row.emplace_back(cell != nullptr ? cell : "");
  }
  return rows;
}

absl::StatusOr<MysqlConnection> ConnectToMysql(const DatabaseAddress& address) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlSettings settings,
                            MysqlSettings::Of(address, ReadMysqlOptionFiles()));
  CURVESUM_ASSIGN_OR_RETURN(MysqlConnection connection, LogIn(settings, settings.ssl_mode));
  MYSQL* const mysql = connection.get();
  CURVESUM_ASSIGN_OR_RETURN(const bool mariadb, RequireRecentServer(mysql));
  CURVESUM_RETURN_IF_ERROR(RunOnMysql(mysql, mariadb ? kMariadbTimeouts : kMysqlTimeouts).status());
  for (const char* statement : kSettings)
    CURVESUM_RETURN_IF_ERROR(RunOnMysql(mysql, statement).status());
  return connection;
}

}  // namespace curvesum::input
