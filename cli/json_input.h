#ifndef CURVESUM_CLI_JSON_INPUT_H_
#define CURVESUM_CLI_JSON_INPUT_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/cli/manifest.h"

namespace curvesum::cli {

// The inverse of FormatJsonEntry. It ignores a key that it does not know, except among the flags,
// where one would have shaped the digest.
absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_JSON_INPUT_H_
