// What --json prints: one object, with no line end.

#ifndef CURVESUM_CLI_JSON_OUTPUT_H_
#define CURVESUM_CLI_JSON_OUTPUT_H_

#include <string>
#include <string_view>

#include "curvesum/cli/manifest.h"

namespace curvesum::cli {

// Goes up when a key is removed or changes its meaning.
inline constexpr int kFormatVersion = 1;

// Requires a recipe, and one path unless it is a total.
std::string FormatJsonEntry(const ManifestEntry& entry);

std::string InfoJson(std::string_view backend);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_JSON_OUTPUT_H_
