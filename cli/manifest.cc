#include "curvesum/cli/manifest.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "curvesum/hash/digest.h"

namespace curvesum::cli {
namespace {

std::string Escape(std::string_view path) {
  return absl::StrReplaceAll(path, {{"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}});
}

absl::StatusOr<std::string> Unescape(std::string_view text) {
  std::string path = absl::StrReplaceAll(text, {{"\\\\", "\\"}, {"\\n", "\n"}, {"\\r", "\r"}});
  if (Escape(path) != text) return absl::InvalidArgumentError("bad escape in the file name");
  return path;
}

}  // namespace

std::string FormatManifestLine(const ManifestEntry& entry) {
  if (entry.path.empty()) return entry.digest.ToString();
  const std::string name = Escape(entry.path);
  return absl::StrCat(name == entry.path ? "" : "\\", entry.digest.ToString(), "  ", name);
}

absl::StatusOr<std::optional<ManifestEntry>> ParseManifestLine(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (line.empty() || line.starts_with('#')) return std::nullopt;
  if (line.starts_with('{')) {
    return absl::InvalidArgumentError("expected a digest, not JSON: leave out --json");
  }
  const bool escaped = absl::ConsumePrefix(&line, "\\");

  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  absl::StatusOr<Digest> digest = Digest::Parse(word);
  if (!digest.ok()) return digest.status();

  std::string_view rest = line.substr(word.size());
  if (!absl::ConsumePrefix(&rest, "  ") && !absl::ConsumePrefix(&rest, " *")) {
    if (!std::ranges::all_of(rest, absl::ascii_isspace)) {
      return absl::InvalidArgumentError("expected two spaces and a file name after the digest");
    }
    rest = {};
  }
  absl::StatusOr<std::string> path = escaped ? Unescape(rest) : std::string(rest);
  if (!path.ok()) return path.status();
  return ManifestEntry{.digest = *std::move(digest), .path = *std::move(path)};
}

}  // namespace curvesum::cli
