// What --json prints: one object, with no line end.

#ifndef CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_
#define CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_

#include <optional>
#include <string>

#include "curvesum/base/json_text.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// Goes up when a key is removed or changes its meaning.
inline constexpr int kFormatVersion = 1;

// The flags for tables are there only if they were given. A query never is, since it may hold a
// secret, and must not be run on a manifest's word.
Json FlagsJson(const Recipe& recipe);

// Adds `flags`. For the formats that release 0.2 read otherwise, it adds `coverage` too, unless the
// recipe is of that release.
void AddRecipe(const Recipe& recipe, Json& stored);
inline bool HasCoverage(input::Format format) {
  return format == input::Format::kDatabase || format == input::Format::kParquet ||
         format == input::Format::kPgText;
}

// Adds the keys that say which type a source declared for a column, if it did.
void AddOwnType(const std::optional<table::OwnType>& type, Json& column);

// Requires a recipe, and one path unless it is a total.
std::string FormatJsonEntry(const ManifestEntry& entry);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_JSON_OUTPUT_H_
