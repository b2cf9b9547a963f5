#include "curvesum/input/engines/mysql/settings.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"

namespace curvesum::input {
namespace {

constexpr std::array<std::string_view, 5> kSslModes = {"DISABLED", "PREFERRED", "REQUIRED",
                                                       "VERIFY_CA", "VERIFY_IDENTITY"};
constexpr std::array<std::string_view, 7> kParameters = {
    "socket", "user", "password", "ssl-mode", "ssl-ca", "ssl-cert", "ssl-key"};

absl::StatusOr<MysqlOptions> OptionsOf(const DatabaseAddress& address) {
  MysqlOptions options;
  std::string_view host = address.place;
  if (const size_t colon = host.rfind(':');
      colon != std::string_view::npos && !host.ends_with(']')) {
    options["port"] = host.substr(colon + 1);
    host = host.substr(0, colon);
  }
  if (absl::ConsumePrefix(&host, "[")) absl::ConsumeSuffix(&host, "]");
  if (!host.empty()) options["host"] = host;
  if (!address.database.empty()) options["database"] = address.database;
  if (address.user) options["user"] = *address.user;
  if (address.password) options["password"] = *address.password;
  for (const auto& [name, value] : address.parameters) {
    if (std::ranges::count(kParameters, name) == 0) {
      return absl::InvalidArgumentError(
          "the parameters of a MySQL URL are socket, user, password, ssl-mode, ssl-ca, ssl-cert "
          "and ssl-key");
    }
    options[name] = value;
  }
  return options;
}

std::optional<bool> Switch(const MysqlOptions& options, std::string_view name) {
  const auto found = options.find(name);
  if (found == options.end()) return std::nullopt;
  const std::string value = absl::AsciiStrToLower(found->second);
  return value != "0" && value != "off" && value != "false";
}

// The strongest mode that these options ask for, in MySQL's words or in MariaDB's.
absl::StatusOr<std::optional<SslMode>> ModeAskedFor(const MysqlOptions& options) {
  const std::optional<bool> verify = Switch(options, "ssl-verify-server-cert");
  for (const std::string_view pin :
       {"ssl-fp", "ssl-fplist", "ssl-fp-list", "tls-peer-fp", "tls-peer-fp-list"}) {
    if (options.contains(pin))
      return absl::InvalidArgumentError(absl::StrCat(
          "it pins a certificate with ", pin,
          ", which curvesum does not check; name that certificate with ssl-ca in the URL"));
  }
  std::optional<SslMode> mode;
  if (const auto named = options.find("ssl-mode"); named != options.end()) {
    const absl::StatusOr<SslMode> known =
        EnumeratorNamed<SslMode>(kSslModes, absl::AsciiStrToUpper(named->second));
    if (!known.ok()) return At("ssl-mode", known.status());
    mode = *known;
  } else if (verify != false && (options.contains("ssl-ca") || options.contains("ssl-capath"))) {
    mode = SslMode::kVerifyCa;
  } else if (Switch(options, "ssl") == true || Switch(options, "ssl-enforce") == true) {
    mode = SslMode::kRequired;
  }
  return verify == true ? SslMode::kVerifyIdentity : mode;
}

}  // namespace

absl::StatusOr<MysqlSettings> MysqlSettings::Of(const DatabaseAddress& address,
                                                const MysqlOptions& files) {
  CURVESUM_ASSIGN_OR_RETURN(const MysqlOptions url, OptionsOf(address));
  MysqlSettings settings = {url};
  MysqlOptions& options = settings.options;
  for (const auto& [name, value] : files) {
    const bool overruled = name == "ssl-capath" && url.contains("ssl-ca");
    if (!value.empty() && !overruled) options.emplace(name, value);
  }
  if (const char* port = settings.Find("port");
      port != nullptr && (!absl::SimpleAtoi(port, &settings.port) || settings.port > UINT16_MAX))
    return absl::InvalidArgumentError("the port is not a number up to 65535");

  // As in MySQL's client, localhost stands for the socket unless a port or the protocol is named.
  const std::string& host = options.try_emplace("host", "localhost").first->second;
  const char* const protocol = settings.Find("protocol");
  const bool tcp =
      url.contains("port") || (protocol != nullptr && absl::AsciiStrToLower(protocol) == "tcp");
  settings.over_socket = url.contains("socket") || (host == "localhost" && !tcp);

  CURVESUM_ASSIGN_OR_RETURN(std::optional<SslMode> mode, ModeAskedFor(url));
  if (url.contains("ssl-ca") && !url.contains("ssl-mode")) mode = SslMode::kVerifyIdentity;
  if (!mode && settings.over_socket) mode = SslMode::kDisabled;
  if (!mode) {
    const absl::StatusOr<std::optional<SslMode>> asked = ModeAskedFor(files);
    if (!asked.ok()) return At("an option file", asked.status());
    mode = *asked;
  }
  settings.ssl_mode = mode.value_or(SslMode::kPreferred);
  return settings;
}

}  // namespace curvesum::input
