// The lines that `curvesum digest` prints. A plain one has a digest, two spaces and a file name, as
// sha256sum has them. If the name holds a backslash, LF or CR, those are escaped and a backslash
// opens the line. The other kind is a JSON object.

#ifndef CURVESUM_VERIFY_MANIFEST_MANIFEST_H_
#define CURVESUM_VERIFY_MANIFEST_MANIFEST_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/verify/manifest/summary.h"

namespace curvesum::verify {

struct ManifestEntry {
  Summary summary;                         // A plain line holds only the digest.
  std::vector<std::string> paths = {};     // On a plain line, one or none.
  std::optional<input::Flags> flags = {};  // Set for JSON, and only then.
  bool total = false;                      // Whether JSON lists the paths as `files`.
  std::optional<std::string> table = {};   // In JSON, the name of a database's table.
  std::string schema = {};  // That table's, if it is one of several on the search path.

  friend bool operator==(const ManifestEntry&, const ManifestEntry&) = default;
};

// The line for `entry`, without a line end. Fails if it would be over the limits of ReadManifest.
absl::StatusOr<std::string> FormatManifestLine(const ManifestEntry& entry);

// The comment that gives a column's digest after a plain line. Requires that it has one.
std::string FormatColumnComment(const ColumnSummary& column);

// The inverse of FormatManifestLine, which also takes sha256sum's " *" in place of the two spaces.
// Blank lines and those that start with '#' hold no entry.
absl::StatusOr<std::optional<ManifestEntry>> ParseManifestLine(std::string_view line);

// before + path + after, escaped as a plain line is.
std::string LineWithName(std::string_view before, std::string_view path, std::string_view after);

// Gives `visit` each entry of a manifest, or what is wrong with its line, until it fails.
using EntryVisitor =
    std::function<absl::Status(uint64_t line, const absl::StatusOr<ManifestEntry>& entry)>;
absl::Status ReadManifest(const std::string& path, const EntryVisitor& visit);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_MANIFEST_H_
