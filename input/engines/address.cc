#include "curvesum/input/engines/address.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/status.h"
#include "curvesum/input/engines/url_text.h"

namespace curvesum::input {
namespace {

struct Scheme {
  std::string_view prefix;
  std::string_view engine;
};

constexpr Scheme kSchemes[] = {
    {"postgresql://", "postgresql"}, {"postgres://", "postgresql"}, {"mysql://", "mysql"},
    {"mariadb://", "mysql"},         {"sqlite:", "sqlite"},         {"adbc:", "adbc"},
};

const Scheme* SchemeOf(std::string_view name) {
  const Scheme* found = std::ranges::find_if(
      kSchemes, [&](const Scheme& scheme) { return name.starts_with(scheme.prefix); });
  return found == std::end(kSchemes) ? nullptr : found;
}

absl::Status Ambiguous() {
  return absl::InvalidArgumentError(
      "the URL is ambiguous: its parameters follow one ? and have & between them, and in a "
      "password, a parameter or a name, write / as %2F, ? as %3F, # as %23, & as %26, = as %3D and "
      "@ as %40");
}

// As when the colon before it was typed without Shift.
bool MayHoldAPassword(std::string_view user) {
  return user.find_first_of(";: ") != std::string_view::npos;
}

absl::Status SlipInUser() {
  return absl::InvalidArgumentError(
      "expected user:password@host; in a user's name, write : as %3A, ; as %3B and a space as %20");
}

// Whether a server's URL, less its scheme, may have a password with a /, ? or # in it.
bool HasAmbiguousPassword(std::string_view rest) {
  const size_t at = rest.rfind('@');
  return at != std::string_view::npos && rest.find_first_of("/?#") < at && rest.find(':') < at;
}

// Any other parameter may be a password under a misspelled name.
bool MayBeShown(std::string_view name, std::string_view value, bool server) {
  constexpr std::array<std::string_view, 9> kOfServers = {
      "host", "hostaddr", "port", "user", "dbname", "service", "socket", "sslmode", "ssl-mode"};
  if (server) return std::ranges::count(kOfServers, name) != 0;
  if (name == kAllowUntestedDriver) return value == "true";
  return name == "path" && value.find_first_of("?:") == std::string_view::npos &&
         WithoutAssignedSecret(value) == value;
}

// Takes the first `separator`, and what follows it, off `text`.
std::optional<std::string_view> TakeAfter(char separator, std::string_view& text) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

// After a wrong separator, what follows a server's parameter would be quoted as a part of it.
absl::Status RefuseSlipIn(std::string_view name, std::string_view value) {
  if (IsSecretParameter(name)) return absl::OkStatus();
  const bool holds_flags = name == "options";
  if (value.find_first_of(holds_flags ? "?" : "?=") != std::string_view::npos ||
      WithoutAssignedSecret(value) != value)
    return Ambiguous();
  if (name == "user" && MayHoldAPassword(value)) return SlipInUser();
  return !holds_flags && absl::StrContains(value, " -p") ? Ambiguous() : absl::OkStatus();
}

absl::Status ReadParameters(std::string_view text, bool server, DatabaseAddress& address) {
  std::string_view separator = "?";
  for (const std::string_view parameter : absl::StrSplit(text, '&', absl::SkipEmpty())) {
    std::string_view written = parameter;
    const std::optional<std::string_view> value = TakeAfter('=', written);
    if (!value)
      return absl::InvalidArgumentError(
          "a parameter of the URL has no value; in a value, write & as %26");
    const std::string name = PercentDecoded(written);
    if (server) CURVESUM_RETURN_IF_ERROR(RefuseSlipIn(name, *value));
    address.parameters.emplace_back(name, PercentDecoded(*value));
    const bool shown = MayBeShown(name, *value, server);
    if (shown) absl::StrAppend(&address.shown, std::exchange(separator, "&"), parameter);
    address.table_may_be_secret = !shown;
  }
  return absl::OkStatus();
}

// Without its `@host`, a password would be taken for a port.
bool HasOnlyNumericPorts(std::string_view hosts) {
  for (std::string_view host : absl::StrSplit(hosts, ',')) {
    host.remove_prefix(host.starts_with('[') ? host.find(']') + 1 : 0);
    if (!std::ranges::all_of(TakeAfter(':', host).value_or(""), absl::ascii_isdigit)) return false;
  }
  return true;
}

// [user[:password]@]hosts[/database]
absl::Status ReadServer(std::string_view text, DatabaseAddress& address) {
  const std::optional<std::string_view> database = TakeAfter('/', text);
  address.database = PercentDecoded(database.value_or(""));
  const size_t at = text.rfind('@');
  address.place = text.substr(at + 1);
  if (at != std::string_view::npos) {
    std::string_view user = text.substr(0, at);
    if (const auto password = TakeAfter(':', user)) address.password = PercentDecoded(*password);
    if (MayHoldAPassword(user)) return SlipInUser();
    if (!user.empty()) address.user = PercentDecoded(user);
    absl::StrAppend(&address.shown, user, "@");
  }
  absl::StrAppend(&address.shown, address.place, database ? "/" : "", database.value_or(""));
  if (absl::StrContains(address.shown, '=')) return Ambiguous();
  if (HasOnlyNumericPorts(address.place)) return absl::OkStatus();
  return absl::InvalidArgumentError("the port is not a number; expected user:password@host:port");
}

}  // namespace

bool DatabaseAddress::IsOne(std::string_view name) { return SchemeOf(name) != nullptr; }

absl::StatusOr<DatabaseAddress> DatabaseAddress::Parse(std::string_view url) {
  const Scheme* scheme = SchemeOf(url);
  if (scheme == nullptr) return absl::InvalidArgumentError("this is not the URL of a database");
  if (absl::StrContains(PercentDecoded(url), '\0'))
    return absl::InvalidArgumentError("the URL holds a NUL");
  DatabaseAddress address = {.engine = std::string(scheme->engine),
                             .shown = std::string(scheme->prefix)};
  std::string_view rest = url.substr(scheme->prefix.size());
  const bool server = scheme->prefix.ends_with("//");
  const bool sqlite = address.engine == "sqlite";
  if (server && HasAmbiguousPassword(rest)) return Ambiguous();
  if (const auto table = TakeAfter('#', rest)) {
    if (!sqlite && table->find_first_of("#&=") != std::string_view::npos) return Ambiguous();
    address.table = PercentDecoded(*table);
  }
  const std::string_view parameters = sqlite ? "" : TakeAfter('?', rest).value_or("");
  if (server) {
    CURVESUM_RETURN_IF_ERROR(ReadServer(rest, address));
  } else {
    if (rest.empty()) return absl::InvalidArgumentError("expected sqlite:PATH or adbc:DRIVER");
    address.place = PercentDecoded(rest);
    if (!sqlite && Redacted(rest) != rest) return Ambiguous();
    address.shown += WithoutAssignedSecret(rest);
    address.table_may_be_secret = !address.shown.ends_with(rest);
  }
  CURVESUM_RETURN_IF_ERROR(ReadParameters(parameters, server, address));
  return address;
}

std::string FragmentFor(std::string_view table) {
  return "#" + absl::StrReplaceAll(
                   table, {{"%", "%25"}, {"#", "%23"}, {"&", "%26"}, {"=", "%3D"}, {"@", "%40"}});
}

}  // namespace curvesum::input
