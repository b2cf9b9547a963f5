#include "curvesum/input/engines/url_text.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "curvesum/record/hex.h"

namespace curvesum::input {
namespace {

constexpr std::array<std::string_view, 7> kSecretWords = {"password", "passwd", "pwd", "secret",
                                                          "token",    "scram_", "?key"};

}  // namespace

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    char byte = text[i];
    if (byte == '%' && record::DecodeHexPairs(text.substr(i + 1, 2), &byte) == 2) i += 2;
    decoded += byte;
  }
  return decoded;
}

bool IsSecretParameter(std::string_view name) {
  return std::ranges::any_of(
      kSecretWords, [&](std::string_view word) { return absl::StrContainsIgnoreCase(name, word); });
}

bool EndsInSecretName(std::string_view text) {
  if (text.ends_with('=')) text.remove_suffix(1);
  text = absl::StripTrailingAsciiWhitespace(text);
  return std::ranges::any_of(
      kSecretWords, [&](std::string_view word) { return absl::EndsWithIgnoreCase(text, word); });
}

std::string WithoutAssignedSecret(std::string_view text) {
  for (size_t end = 1; end < text.size(); ++end) {
    if (text[end - 1] == '=' && EndsInSecretName(text.substr(0, end)))
      return absl::StrCat(text.substr(0, end), "...");
  }
  return std::string(text);
}

std::string Redacted(std::string_view text) {
  std::string shown(text);
  const size_t scheme = shown.find("://");
  const size_t colon = shown.find(':', scheme == std::string::npos ? 0 : scheme + 1);
  if (const size_t at = shown.rfind('@'); at != std::string::npos && colon < at)
    shown.replace(colon + 1, at - colon - 1, "...");
  return WithoutAssignedSecret(shown);
}

}  // namespace curvesum::input
