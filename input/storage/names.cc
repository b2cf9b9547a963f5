#include "curvesum/input/storage/names.h"

#include <unistd.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/url_text.h"

namespace curvesum::input {
namespace {

bool Exists(std::string_view name) { return access(std::string(name).c_str(), F_OK) == 0; }

std::string UrlWithoutSecrets(std::string_view url) {
  const absl::StatusOr<DatabaseAddress> address = DatabaseAddress::Parse(url);
  if (!address.ok()) {
    const size_t colon = url.find(':');
    return WithoutAssignedSecret(absl::StrCat(
        url.substr(0, colon), url.substr(colon).starts_with("://") ? "://" : ":", "..."));
  }
  if (!address->table) return address->shown;
  return absl::StrCat(address->shown,
                      address->table_may_be_secret ? "#..." : url.substr(url.find('#')));
}

}  // namespace

std::string WithoutSecrets(std::string_view name) {
  constexpr std::string_view kSsh = "ssh://";
  const bool url = DatabaseAddress::IsOne(name) || absl::StrContains(name, "://");
  if (!url || Exists(name)) return std::string(name);
  if (!name.starts_with(kSsh)) return UrlWithoutSecrets(name);
  // What follows the host is a source of its own.
  const size_t slash = name.find('/', kSsh.size());
  if (slash == std::string_view::npos) return Redacted(name);
  const std::string_view source = name.substr(slash + 1);
  const bool plain = !DatabaseAddress::IsOne(source) && !absl::StrContains(source, "://");
  if (plain) return Redacted(name);
  return absl::StrCat(Redacted(name.substr(0, slash)), "/", UrlWithoutSecrets(source));
}

std::string InputName(std::string_view name) {
  if (name == kStandardInput) return "standard input";
  if (name.empty()) return "''";
  const std::string shown = WithoutSecrets(name);
  return shown != name || DatabaseAddress::IsOne(name) || Exists(name) ? shown : Redacted(name);
}

}  // namespace curvesum::input
