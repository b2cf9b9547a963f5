// Reads the values of the flags that have a syntax of their own. A failure changes nothing.

#ifndef CURVESUM_CLI_FLAG_VALUES_H_
#define CURVESUM_CLI_FLAG_VALUES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/cli/input/options.h"

namespace curvesum::cli {

// One character, or \t or tab.
absl::Status ReadDelimiter(std::string_view value, TableOptions& table);

absl::Status ReadSkipRows(std::string_view value, TableOptions& table);

// OLD=NEW and COLUMN=TYPE. The last equals sign parts them, as a file's own names may hold others.
absl::Status ReadRename(std::string_view value, TableOptions& table);
absl::Status ReadType(std::string_view value, TableOptions& table);

// Appends the names in one row of CSV.
absl::Status ReadNames(std::string_view value, std::vector<std::string>& names);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_FLAG_VALUES_H_
