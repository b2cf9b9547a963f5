// Reads the values of the flags that have a syntax of their own. A failure changes nothing.

#ifndef CURVESUM_CLI_ARGUMENTS_FLAG_VALUES_H_
#define CURVESUM_CLI_ARGUMENTS_FLAG_VALUES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/options/options.h"
#include "curvesum/verify/sides/limits.h"

namespace curvesum::cli {

absl::Status ReadFormat(std::string_view value, input::Format& format);

absl::Status ReadCount(std::string_view value, std::optional<uint64_t>& count);

// A number of bytes, or with K, M or G after it of their binary multiples.
absl::Status ReadMemory(std::string_view value, verify::MemoryLimits& memory);

// One character, or \t or tab.
absl::Status ReadCharacter(std::string_view value, std::optional<char>& character);

absl::Status ReadSkipRows(std::string_view value, input::TableOptions& table);

// OLD=NEW and COLUMN=TYPE. The last equals sign parts them, as a file's own names may hold others.
absl::Status ReadRename(std::string_view value, input::TableOptions& table);
absl::Status ReadType(std::string_view value, input::TableOptions& table);

// COLUMN=N.
absl::Status ReadDigits(std::string_view value,
                        std::vector<std::pair<std::string, uint32_t>>& digits);

// Appends the names in one row of CSV.
absl::Status ReadNames(std::string_view value, std::vector<std::string>& names);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_FLAG_VALUES_H_
