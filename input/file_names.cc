#include "curvesum/input/file_names.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace curvesum::input {

std::string ExtensionOf(std::string_view path) {
  const std::string lower = absl::AsciiStrToLower(path);
  std::string_view name = lower;
  for (const std::string_view packing : {".gz", ".gzip", ".zst", ".zstd"}) {
    absl::ConsumeSuffix(&name, packing);
  }
  const size_t dot = name.find_last_of("./");
  return dot != std::string_view::npos && name[dot] == '.' ? std::string(name.substr(dot + 1)) : "";
}

std::optional<Format> FormatOfExtension(std::string_view extension) {
  if (extension == "csv" || extension == "tsv") return Format::kCsv;
  if (extension == "jsonl" || extension == "ndjson") return Format::kJsonLines;
  if (extension == "parquet") return Format::kParquet;
  return std::nullopt;
}

absl::Status RefuseIfNamedLikeATable(std::string_view path) {
  const std::string extension = ExtensionOf(path);
  if (extension == "parquet") {
    return absl::InvalidArgumentError(
        "this looks like Parquet: pass --format parquet. With --format "
        "lines, its bytes are cut at each LF and the pieces could change places unnoticed");
  }
  if (extension != "csv" && extension != "tsv") return absl::OkStatus();
  return absl::InvalidArgumentError(
      "this looks like a table: pass --format csv (or pgtext). With --format lines, parts of "
      "multi-line cells could change rows unnoticed");
}

}  // namespace curvesum::input
