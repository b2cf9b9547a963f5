// Guards against mistakes that several commands share.

#ifndef CURVESUM_CLI_GUARDS_H_
#define CURVESUM_CLI_GUARDS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "curvesum/cli/input/byte_source.h"
#include "curvesum/cli/progress.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

// Opens a file to be hashed. Refuses one that is named like a table, unless the user gave its
// format. Errors do not repeat the path.
absl::StatusOr<std::unique_ptr<ByteSource>> OpenInput(const std::string& path, bool format_given,
                                                      Progress& progress);

// Warns, once in a run, about the suites that exist only for compatibility.
void WarnIfWeak(Suite suite);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_GUARDS_H_
