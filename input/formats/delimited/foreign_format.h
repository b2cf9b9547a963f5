#ifndef CURVESUM_INPUT_FORMATS_DELIMITED_FOREIGN_FORMAT_H_
#define CURVESUM_INPUT_FORMATS_DELIMITED_FOREIGN_FORMAT_H_

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"

namespace curvesum::input {

inline constexpr size_t kForeignMagicBytes = 16;
inline constexpr std::string_view kParquetMagic = "PAR1\x15";
inline constexpr std::string_view kSqliteMagic("SQLite format 3\0", 16);

// Whether a file that starts so is a database, whose newest rows may lie in a log beside it.
bool IsDatabaseFile(std::string_view head);

// Fails if `head`, the first bytes of an unpacked input, shows it to be no table in text. As CSV it
// might pass for one column, and give a mismatch that nothing explains.
absl::Status RefuseForeignFormat(std::string_view head);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_DELIMITED_FOREIGN_FORMAT_H_
