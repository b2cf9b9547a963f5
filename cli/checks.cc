#include "curvesum/cli/checks.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/cli/console.h"

namespace curvesum::cli {

absl::Status CheckNameFitsFormat(const InputRequest& request, std::string_view path) {
  if (request.format_given) return absl::OkStatus();
  const std::string lower = absl::AsciiStrToLower(path);
  std::string_view name = lower;
  for (const std::string_view packing : {".gz", ".gzip", ".zst", ".zstd"}) {
    absl::ConsumeSuffix(&name, packing);
  }
  if (!name.ends_with(".csv") && !name.ends_with(".tsv")) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "this looks like a table, and read as lines, parts of its multi-line cells could change rows "
      "unnoticed; pass --format lines to accept that");
}

void WarnIfWeak(Suite suite) {
  constexpr int kLeastSoundBits = 100;
  if (suite.security_bits() >= kLeastSoundBits) return;
  Warn(absl::StrCat(suite.name(), " gives only ", suite.security_bits(),
                    "-bit security and exists for compatibility; prefer ", Suite().name()));
}

}  // namespace curvesum::cli
