#ifndef CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_
#define CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// The inverse of FormatJsonEntry. It ignores a key that it does not know, except among the flags,
// where one would have shaped the digest.
absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_
