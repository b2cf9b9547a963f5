// What --json prints: one object, with no line end.

#ifndef CURVESUM_VERIFY_MANIFEST_JSON_ENTRY_H_
#define CURVESUM_VERIFY_MANIFEST_JSON_ENTRY_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// Goes up when a key is removed or changes its meaning.
inline constexpr int kFormatVersion = 1;

// Requires flags, and one path unless it is a total.
std::string FormatJsonEntry(const ManifestEntry& entry);

// The inverse of FormatJsonEntry. It ignores a key that it does not know, except among the flags,
// where one would have shaped the digest.
absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_JSON_ENTRY_H_
