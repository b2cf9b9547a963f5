#include "curvesum/input/databases/address.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/status.h"
#include "curvesum/input/bytes/names.h"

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
      "the URL is ambiguous: in a password, a parameter or a table's name, write / as %2F, ? as "
      "%3F, "
      "# as %23, & as %26 and @ as %40");
}

// Takes the first `separator`, and what follows it, off `text`.
std::optional<std::string_view> TakeAfter(char separator, std::string_view& text) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

absl::Status ReadParameters(std::string_view text, DatabaseAddress& address) {
  for (std::string_view name : absl::StrSplit(text, '&', absl::SkipEmpty())) {
    const std::optional<std::string_view> value = TakeAfter('=', name);
    if (!value)
      return absl::InvalidArgumentError(
          "a parameter of the URL has no value; in a value, write & as %26");
    address.parameters.emplace_back(PercentDecoded(name), PercentDecoded(*value));
  }
  return absl::OkStatus();
}

// [user[:password]@]hosts[/database]
void ReadServer(std::string_view text, DatabaseAddress& address) {
  address.database = PercentDecoded(TakeAfter('/', text).value_or(""));
  const size_t at = text.rfind('@');
  address.place = text.substr(at + 1);
  if (at == std::string_view::npos) return;
  std::string_view user = text.substr(0, at);
  if (const auto password = TakeAfter(':', user)) address.password = PercentDecoded(*password);
  if (!user.empty()) address.user = PercentDecoded(user);
}

}  // namespace

bool DatabaseAddress::IsOne(std::string_view name) { return SchemeOf(name) != nullptr; }

absl::StatusOr<DatabaseAddress> DatabaseAddress::Parse(std::string_view url) {
  const Scheme* scheme = SchemeOf(url);
  if (scheme == nullptr) return absl::InvalidArgumentError("this is not the URL of a database");
  if (absl::StrContains(PercentDecoded(url), '\0'))
    return absl::InvalidArgumentError("the URL holds a NUL");
  DatabaseAddress address = {.engine = std::string(scheme->engine)};
  std::string_view rest = url.substr(scheme->prefix.size());
  const bool server = scheme->prefix.ends_with("//");
  if (server && HasAmbiguousPassword(url)) return Ambiguous();
  if (const auto table = TakeAfter('#', rest)) {
    if (address.engine != "sqlite" && table->find_first_of("#&=") != std::string_view::npos)
      return Ambiguous();
    address.table = PercentDecoded(*table);
  }
  address.shown = WithoutSecrets(url.substr(0, scheme->prefix.size() + rest.size()));
  if (address.engine != "sqlite")
    CURVESUM_RETURN_IF_ERROR(ReadParameters(TakeAfter('?', rest).value_or(""), address));
  if (server) {
    ReadServer(rest, address);
  } else {
    address.place = PercentDecoded(rest);
    if (rest.empty()) return absl::InvalidArgumentError("expected sqlite:PATH or adbc:DRIVER");
  }
  return address;
}

std::string FragmentFor(std::string_view table) {
  return "#" + absl::StrReplaceAll(
                   table, {{"%", "%25"}, {"#", "%23"}, {"&", "%26"}, {"=", "%3D"}, {"@", "%40"}});
}

}  // namespace curvesum::input
