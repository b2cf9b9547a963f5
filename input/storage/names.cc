#include "curvesum/input/storage/names.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "curvesum/input/engines/address.h"
#include "curvesum/input/engines/url_text.h"

namespace curvesum::input {
namespace {

bool Exists(std::string_view name) { return access(std::string(name).c_str(), F_OK) == 0; }

std::string UrlWithoutSecrets(std::string_view url) {
  if (BucketAddress::Parse(url).ok()) return std::string(url);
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

bool IsMissing(const std::string& path) {
  return path != kStandardInput && access(path.c_str(), F_OK) != 0 && errno == ENOENT;
}

bool NamesABucket(const std::string& name) {
  return name.starts_with(kBucketScheme) && !Exists(name);
}

absl::StatusOr<BucketAddress> BucketAddress::Parse(std::string_view url) {
  const bool has_scheme = absl::ConsumePrefix(&url, kBucketScheme);
  const std::pair<std::string, std::string> parts = absl::StrSplit(url, absl::MaxSplits('/', 1));
  const auto& [bucket, key] = parts;
  const bool named = !bucket.empty() && absl::ascii_isalnum(bucket[0]) &&
                     std::ranges::all_of(bucket, [](char byte) {
                       return absl::ascii_isalnum(byte) || absl::StrContains("-._", byte);
                     });
  const bool has_parameters = key.find('=', key.find('?')) != std::string::npos;
  if (has_scheme && named && !has_parameters && !absl::StrContains(key, '\0'))
    return BucketAddress{bucket, key};
  return absl::InvalidArgumentError(
      "expected s3://BUCKET/KEY and no more; the credentials and the endpoint come from the AWS "
      "variables and files");
}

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
  const bool understood = DatabaseAddress::IsOne(name) || BucketAddress::Parse(name).ok();
  return shown != name || understood || Exists(name) ? shown : Redacted(name);
}

}  // namespace curvesum::input
