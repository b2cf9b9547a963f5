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
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/cli/json_input.h"
#include "curvesum/cli/json_output.h"

namespace curvesum::cli {
namespace {

// Room for the JSON of the widest table.
constexpr size_t kMaxLineBytes = size_t{64} << 20;

std::string Escape(std::string_view path) {
  return absl::StrReplaceAll(path, {{"\\", "\\\\"}, {"\n", "\\n"}, {"\r", "\\r"}});
}

absl::StatusOr<std::string> Unescape(std::string_view text) {
  std::string path = absl::StrReplaceAll(text, {{"\\\\", "\\"}, {"\\n", "\n"}, {"\\r", "\r"}});
  if (Escape(path) != text) return absl::InvalidArgumentError("bad escape in the file name");
  return path;
}

}  // namespace

std::string LineWithName(std::string_view before, std::string_view path, std::string_view after) {
  const std::string name = Escape(path);
  return absl::StrCat(name == path ? "" : "\\", before, name, after);
}

std::string FormatManifestLine(const ManifestEntry& entry) {
  if (entry.recipe) return FormatJsonEntry(entry);
  const std::string digest = entry.summary.digest.ToString();
  return entry.paths.empty() ? digest : LineWithName(digest + "  ", entry.paths.front(), "");
}

absl::StatusOr<std::optional<ManifestEntry>> ParseManifestLine(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (line.empty() || line.starts_with('#')) return std::nullopt;
  if (line == "{") {
    return absl::InvalidArgumentError("each JSON object must be on one line, as `jq -c` writes it");
  }
  if (line.starts_with('{')) return ParseJsonEntry(line);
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
  ManifestEntry entry = {.summary = {*std::move(digest)}};
  if (!path->empty()) entry.paths = {*std::move(path)};
  return entry;
}

absl::Status ReadManifest(std::unique_ptr<ByteSource> source, const EntryVisitor& visit) {
  uint64_t number = 0;
  const auto visit_lines = [&](std::span<const std::string_view> lines) {
    for (const std::string_view line : lines) {
      ++number;
      absl::StatusOr<std::optional<ManifestEntry>> parsed = ParseManifestLine(line);
      if (parsed.ok() && !parsed->has_value()) continue;
      absl::Status status =
          parsed.ok() ? visit(number, **std::move(parsed)) : visit(number, parsed.status());
      if (!status.ok()) return status;
    }
    return absl::OkStatus();
  };
  return ReadElements(std::move(source), {.max_element_bytes = kMaxLineBytes}, {.threads = 1},
                      [&] { return visit_lines; })
      .status();
}

}  // namespace curvesum::cli
