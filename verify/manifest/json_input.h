#ifndef CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_
#define CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/base/json_cursor.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/verify/manifest/manifest.h"

namespace curvesum::verify {

// The inverses of JsonBytes, AddOwnType and AddRecipe.
std::string ReadBytes(const JsonCursor& value);
std::optional<table::OwnType> ReadOwnType(const JsonCursor& column);
Recipe ReadRecipe(const JsonCursor& stored);
// For an object that has only some of the flags.
GivenFlags ReadGivenFlags(const JsonCursor& flags);

// The inverse of FormatJsonEntry. It ignores a key that it does not know, except among the flags,
// where one would have shaped the digest.
absl::StatusOr<ManifestEntry> ParseJsonEntry(std::string_view line);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_JSON_INPUT_H_
