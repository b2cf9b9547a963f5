#include "curvesum/input/databases/mysql_connection.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "mariadb/errmsg.h"
#include "mariadb/mysqld_error.h"

namespace curvesum::input {
namespace {

// The time-outs leave room for the other side of a diff, which may be read meanwhile.
constexpr std::array kBegin = {
    "SET NAMES utf8mb4",
    "SET time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_write_timeout = 3600, "
    "wait_timeout = 2147483",
    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
    "START TRANSACTION WITH CONSISTENT SNAPSHOT",
};

// The library's ways of logging in lie beside this plugin.
std::string FolderOfLogins() {
  Dl_info self = {};
  dladdr(&kBegin, &self);
  return std::filesystem::path(self.dli_fname).replace_filename("logins");
}

// Those of MySQL's own client.
enum class SslMode : uint8_t { kDisabled, kPreferred, kRequired, kVerifyIdentity };
constexpr std::array<std::string_view, 4> kSslModes = {"DISABLED", "PREFERRED", "REQUIRED",
                                                       "VERIFY_IDENTITY"};

// For the callback below, whose argument is private to the library.
thread_local MYSQL* connecting = nullptr;

int AcceptAnyCertificate(void* /*session*/, unsigned /*checks*/) {
  connecting->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  return 0;
}

// The library refuses a server without TLS only if it is to verify it. Otherwise it would go on as
// if it had TLS, and send the password in the clear.
void SetSslMode(MYSQL* mysql, SslMode mode) {
  const auto encrypt = static_cast<my_bool>(mode != SslMode::kDisabled);
  mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &encrypt);
  mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  if (mode != SslMode::kVerifyIdentity)
    mysql_optionsv(mysql, MARIADB_OPT_TLS_VERIFICATION_CALLBACK, AcceptAnyCertificate);
}

struct Target {
  std::optional<std::string> host = {};
  unsigned port = 0;
  std::optional<std::string> socket = {};
  std::optional<std::string> user = {};
  std::optional<std::string> password = {};
  std::optional<SslMode> ssl_mode = {};
  std::map<mysql_option, std::string> ssl_files = {};
};

absl::Status ReadHost(std::string_view place, Target& target) {
  if (const size_t colon = place.rfind(':');
      colon != std::string_view::npos && !place.ends_with(']')) {
    if (!absl::SimpleAtoi(place.substr(colon + 1), &target.port) || target.port > UINT16_MAX) {
      return absl::InvalidArgumentError("the port is not a number up to 65535");
    }
    place = place.substr(0, colon);
  }
  if (absl::ConsumePrefix(&place, "[")) absl::ConsumeSuffix(&place, "]");
  if (!place.empty()) target.host = place;
  return absl::OkStatus();
}

absl::Status ReadParameter(std::string_view name, const std::string& value, Target& target) {
  const std::pair<std::string_view, std::optional<std::string>*> parts[] = {
      {"socket", &target.socket}, {"user", &target.user}, {"password", &target.password}};
  for (const auto& [known, part] : parts) {
    if (name != known) continue;
    *part = value;
    return absl::OkStatus();
  }
  const std::pair<std::string_view, mysql_option> files[] = {{"ssl-ca", MYSQL_OPT_SSL_CA},
                                                             {"ssl-cert", MYSQL_OPT_SSL_CERT},
                                                             {"ssl-key", MYSQL_OPT_SSL_KEY}};
  for (const auto& [known, option] : files) {
    if (name != known) continue;
    target.ssl_files[option] = value;
    return absl::OkStatus();
  }
  if (name != "ssl-mode") {
    return absl::InvalidArgumentError(
        "the parameters of a MySQL URL are socket, user, password, ssl-mode, ssl-ca, ssl-cert and "
        "ssl-key");
  }
  CURVESUM_ASSIGN_OR_RETURN(target.ssl_mode,
                            EnumeratorNamed<SslMode>(kSslModes, absl::AsciiStrToUpper(value)));
  return absl::OkStatus();
}

const char* OrNull(const std::optional<std::string>& text) {
  return text ? text->c_str() : nullptr;
}

// On failure the result holds the error.
MysqlConnection TryToConnect(const Target& target, const std::string& database, SslMode mode) {
  MysqlConnection connection(mysql_init(nullptr), mysql_close);
  MYSQL* const mysql = connection.get();
  if (mysql == nullptr) throw std::bad_alloc();
  const unsigned no = 0;
  mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &no);
  mysql_options(mysql, MYSQL_READ_DEFAULT_GROUP, "client");
  mysql_options(mysql, MYSQL_PLUGIN_DIR, FolderOfLogins().c_str());
  mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  SetSslMode(mysql, mode);
  for (const auto& [option, path] : target.ssl_files) {
    if (mode != SslMode::kDisabled) mysql_options(mysql, option, path.c_str());
  }
  // The library takes localhost for its default socket, even with a port.
  const unsigned protocol = target.socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  if (target.socket || target.port != 0) mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);
  connecting = mysql;
  mysql_real_connect(mysql, target.socket ? "localhost" : OrNull(target.host), OrNull(target.user),
                     OrNull(target.password), database.empty() ? nullptr : database.c_str(),
                     target.port, OrNull(target.socket), 0);
  return connection;
}

}  // namespace

absl::Status MysqlFailure(unsigned number, std::string_view message) {
  if (number == CR_OUT_OF_MEMORY) return OutOfMemory();
  if (number == ER_TABLEACCESS_DENIED_ERROR || number == ER_COLUMNACCESS_DENIED_ERROR)
    return absl::PermissionDeniedError(message);
  if (number == CR_SERVER_LOST || number == CR_SERVER_GONE_ERROR)
    return absl::UnavailableError(absl::StrCat("the connection was lost: ", message));
  return absl::InvalidArgumentError(message);
}

absl::StatusOr<MysqlConnection> ConnectToMysql(const DatabaseAddress& address) {
  Target target = {.user = address.user, .password = address.password};
  CURVESUM_RETURN_IF_ERROR(ReadHost(address.place, target));
  for (const auto& [name, value] : address.parameters)
    CURVESUM_RETURN_IF_ERROR(ReadParameter(name, value, target));
  const SslMode unverified = target.socket ? SslMode::kDisabled : SslMode::kPreferred;
  const SslMode mode = target.ssl_mode.value_or(
      target.ssl_files.contains(MYSQL_OPT_SSL_CA) ? SslMode::kVerifyIdentity : unverified);
  MysqlConnection connection = TryToConnect(target, address.database, mode);
  if (mode == SslMode::kPreferred && mysql_errno(connection.get()) == CR_SSL_CONNECTION_ERROR) {
    connection = TryToConnect(target, address.database, SslMode::kDisabled);
  }
  MYSQL* const mysql = connection.get();
  if (mysql_errno(mysql) != 0) return absl::UnavailableError(mysql_error(mysql));
  for (const char* statement : kBegin) {
    if (mysql_query(mysql, statement) != 0)
      return MysqlFailure(mysql_errno(mysql), mysql_error(mysql));
  }
  return connection;
}

}  // namespace curvesum::input
