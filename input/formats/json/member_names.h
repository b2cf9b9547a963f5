// Which columns JSON Lines have.

#ifndef CURVESUM_INPUT_FORMATS_JSON_MEMBER_NAMES_H_
#define CURVESUM_INPUT_FORMATS_JSON_MEMBER_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/table/columns.h"

namespace curvesum::input {

// Members whose names have the same key are one column. It is the normal form of the name, unless a
// rename spells the name exactly, which sets it apart from those in another letter case.
std::string KeyOfName(std::string_view name, const table::ColumnChoice& choice);

// Reads `text` to its end, and returns one name for each key, in the order in which they first
// occur.
absl::StatusOr<std::vector<std::string>> CollectNames(ByteStream& text, const InputOptions& options,
                                                      int threads);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_JSON_MEMBER_NAMES_H_
