// The lines that `curvesum digest` prints: a digest, two spaces and a file name, as sha256sum has
// them. If the name holds a backslash, LF or CR, those are escaped and a backslash opens the line.

#ifndef CURVESUM_CLI_MANIFEST_H_
#define CURVESUM_CLI_MANIFEST_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/hash/digest.h"

namespace curvesum::cli {

struct ManifestEntry {
  Digest digest;
  std::string path;  // Empty for a digest that stands alone.

  friend bool operator==(const ManifestEntry&, const ManifestEntry&) = default;
};

// The line for `entry`, without a line end.
std::string FormatManifestLine(const ManifestEntry& entry);

// The inverse, which also takes sha256sum's " *" in place of the two spaces. Blank lines and those
// that start with '#' hold no entry.
absl::StatusOr<std::optional<ManifestEntry>> ParseManifestLine(std::string_view line);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_MANIFEST_H_
