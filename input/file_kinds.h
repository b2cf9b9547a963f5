// What the name and the first bytes of a file say about its format.

#ifndef CURVESUM_INPUT_FILE_KINDS_H_
#define CURVESUM_INPUT_FILE_KINDS_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::input {

// The last extension of `path` in lower case, such as "csv", once those of packing are taken off.
std::string ExtensionOf(std::string_view path);

// `path` without those.
std::string_view WithoutExtension(std::string_view path);

// The format of tables that this extension stands for, if there is one.
std::optional<Format> FormatOfExtension(std::string_view extension);

// For a command that takes the format from the file: the extension that it has, or that its first
// bytes call for. Fails, with the way round, if it has a structure that we do not read.
absl::StatusOr<std::string> RecogniseFile(std::string_view path, File& file,
                                          const InputOptions& options);

// Fails if a file of this name is likely to be a table, which as lines would be hashed unsafely.
absl::Status RefuseIfNamedLikeATable(std::string_view path);

// The same for any file whose lines have no meaning apart from their order, or from its log.
absl::Status RefuseIfUnsafeAsLines(std::string_view path, File& file);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FILE_KINDS_H_
