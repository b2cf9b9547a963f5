// What --json prints: one object, with no line end.

#ifndef CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_
#define CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_

#include <string>

#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// Goes up when a key is removed or changes its meaning.
inline constexpr int kFormatVersion = 1;

// Requires flags, and one path unless it is a total.
std::string FormatJsonEntry(const ManifestEntry& entry);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_
