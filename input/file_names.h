// What the name of a file suggests about its format.

#ifndef CURVESUM_INPUT_FILE_NAMES_H_
#define CURVESUM_INPUT_FILE_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/input/options.h"

namespace curvesum::input {

// The last extension of `path` in lower case, such as "csv", once those of packing are taken off.
std::string ExtensionOf(std::string_view path);

// The format of tables that this extension stands for, if there is one.
std::optional<Format> FormatOfExtension(std::string_view extension);

// Fails if a file of this name is likely to be a table, which as lines would be hashed unsafely.
absl::Status RefuseIfNamedLikeATable(std::string_view path);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FILE_NAMES_H_
