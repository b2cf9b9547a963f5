#include "curvesum/cli/guards.h"

#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/input/file_source.h"

namespace curvesum::cli {
namespace {

bool IsNamedLikeATable(std::string_view path) {
  const std::string lower = absl::AsciiStrToLower(path);
  std::string_view name = lower;
  for (const std::string_view packing : {".gz", ".gzip", ".zst", ".zstd"}) {
    absl::ConsumeSuffix(&name, packing);
  }
  return name.ends_with(".csv") || name.ends_with(".tsv");
}

}  // namespace

absl::StatusOr<std::unique_ptr<ByteSource>> OpenInput(const std::string& path, bool format_given,
                                                      Progress& progress) {
  absl::StatusOr<std::unique_ptr<ByteSource>> source = OpenFile(path);
  if (!source.ok()) return source;
  if (!format_given && IsNamedLikeATable(path)) {
    return absl::InvalidArgumentError(
        "this looks like a table: pass --format csv (or pgtext). With --format lines, parts of "
        "multi-line cells could change rows unnoticed");
  }
  return progress.Watch(path, *std::move(source));
}

void WarnIfWeak(Suite suite) {
  constexpr int kLeastSoundBits = 100;
  static bool warned = false;
  if (suite.security_bits() >= kLeastSoundBits || std::exchange(warned, true)) return;
  Warn(absl::StrCat(suite.name(), " gives only ", suite.security_bits(),
                    "-bit security and exists for compatibility; prefer ", Suite().name()));
}

}  // namespace curvesum::cli
