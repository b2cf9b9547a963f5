#include "curvesum/verify/manifest/manifest.h"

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
#include "curvesum/base/json_cursor.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/file_source.h"
#include "curvesum/verify/manifest/json_entry.h"

namespace curvesum::verify {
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

absl::Status CheckLimits(std::string_view json) {
  if (json.size() > kMaxLineBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the line would be longer than the limit of ", kMaxLineBytes >> 20, " MiB"));
  }
  return json.size() <= kMaxJsonValues ? absl::OkStatus()
                                       : ParseJson(json, [](const JsonCursor&) {});
}

}  // namespace

std::string LineWithName(std::string_view before, std::string_view path, std::string_view after) {
  const std::string name = Escape(path);
  return absl::StrCat(name == path ? "" : "\\", before, name, after);
}

absl::StatusOr<std::string> FormatManifestLine(const ManifestEntry& entry) {
  if (entry.flags) {
    std::string line = FormatJsonEntry(entry);
    const absl::Status readable = CheckLimits(line);
    if (readable.ok()) return line;
    return At("no manifest can hold this result, so leave out --json or some columns", readable);
  }
  const std::string digest = entry.summary.digest.ToString();
  return entry.paths.empty() ? digest : LineWithName(digest + "  ", entry.paths.front(), "");
}

std::string FormatColumnComment(const ColumnSummary& column) {
  // Printable can make four bytes of one.
  return absl::StrCat("# ", *column.digest, "  column ",
                      Printable(Head(column.name, kMaxLineBytes / 8)));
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

absl::Status ReadManifest(const std::string& path, const EntryVisitor& visit) {
  uint64_t number = 0;
  const auto visit_lines = [&](const input::Batch& lines) {
    for (const std::string_view line : lines.elements) {
      ++number;
      absl::StatusOr<std::optional<ManifestEntry>> parsed = ParseManifestLine(line);
      if (parsed.ok() && !parsed->has_value()) continue;
      CURVESUM_RETURN_IF_ERROR(parsed.ok() ? visit(number, **std::move(parsed))
                                           : visit(number, parsed.status()));
    }
    return absl::OkStatus();
  };
  CURVESUM_ASSIGN_OR_RETURN(const auto source,
                            input::OpenFileSource(path, {.max_element_bytes = kMaxLineBytes}));
  return source->Read({.threads = 1}, [&] { return visit_lines; }).status();
}

}  // namespace curvesum::verify
