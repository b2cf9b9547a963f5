#include "curvesum/input/bytes/names.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "curvesum/table/hex.h"

namespace curvesum::input {
namespace {

std::string WithoutSecretParameters(std::string_view url, bool adbc) {
  const size_t start = url.find('?');
  if (start == std::string_view::npos) return std::string(url);
  const size_t end = std::min(url.find('#', std::max(start, url.rfind('=') + 1)), url.size());
  std::string kept(url.substr(0, start));
  for (const std::string_view parameter :
       absl::StrSplit(url.substr(start + 1, end - start - 1), '&')) {
    const std::string name = PercentDecoded(parameter.substr(0, parameter.find('=')));
    const bool secret =
        adbc ? name != "path" || parameter.find_first_of("?:") != std::string_view::npos
             : IsSecretParameter(name);
    // What has no value may be the rest of a password with an & in it.
    if (!secret && absl::StrContains(parameter, '='))
      absl::StrAppend(&kept, kept.size() == start ? "?" : "&", parameter);
  }
  return absl::StrCat(kept, url.substr(end));
}

}  // namespace

bool IsSecretParameter(std::string_view name) {
  return std::ranges::any_of(
      std::array{"password", "passwd", "pwd", "secret", "token", "scram_"},
      [&](std::string_view word) { return absl::StrContainsIgnoreCase(name, word); });
}

bool HasAmbiguousPassword(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  const size_t at = rest.rfind('@');
  return at != std::string_view::npos && rest.find_first_of("/?#") < at && rest.find(':') < at;
}

std::string WithoutSecrets(std::string_view name) {
  if (name.starts_with("adbc:")) return WithoutSecretParameters(name, /*adbc=*/true);
  const size_t scheme_end = name.find("://");
  if (scheme_end == std::string_view::npos) return std::string(name);
  const size_t start = scheme_end + 3;
  // What follows the host is a source of its own.
  const size_t remote = name.starts_with("ssh://") ? name.find('/', start) : std::string_view::npos;
  if (remote != std::string_view::npos) {
    const std::string_view source = name.substr(remote + 1);
    return absl::StrCat(WithoutSecrets(name.substr(0, remote)), "/",
                        source.starts_with("ssh://") ? "..." : WithoutSecrets(source));
  }
  if (HasAmbiguousPassword(name)) return absl::StrCat(name.substr(0, start), "...");
  std::string url(name);
  const size_t at = url.rfind('@');
  if (const size_t colon = url.find(':', start); at != std::string::npos && colon < at)
    url.erase(colon, at - colon);
  return WithoutSecretParameters(url, /*adbc=*/false);
}

std::string InputName(std::string_view name) {
  if (name == kStandardInput) return "standard input";
  if (name.empty()) return "''";
  std::string shown = WithoutSecrets(name);
  if (access(std::string(name).c_str(), F_OK) == 0) return shown;
  // It may be a connection string in some other form than a URL.
  for (const std::string_view word : {"password=", "pwd="}) {
    if (const size_t at = absl::AsciiStrToLower(shown).find(word); at != std::string::npos)
      shown.replace(at + word.size(), std::string::npos, "...");
  }
  const size_t colon = shown.find(':');
  const size_t at = shown.rfind('@');
  if (!absl::StrContains(shown, "://") && !shown.starts_with("sqlite:") &&
      at != std::string::npos && colon < at)
    shown.replace(colon + 1, at - colon - 1, "...");
  return shown;
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    char byte = text[i];
    if (byte == '%' && table::DecodeHexPairs(text.substr(i + 1, 2), &byte) == 2) i += 2;
    decoded += byte;
  }
  return decoded;
}

}  // namespace curvesum::input
