// What --json prints: one object on one line, with its line end.

#ifndef CURVESUM_CLI_JSON_OUTPUT_H_
#define CURVESUM_CLI_JSON_OUTPUT_H_

#include <optional>
#include <string>
#include <string_view>

#include "curvesum/cli/digest_file.h"
#include "curvesum/cli/requests.h"

namespace curvesum::cli {

// For the file at `path`, or with no path, for the total of all the files in `request`.
std::string DigestJson(const DigestRequest& request, std::optional<std::string_view> path,
                       const CountedDigest& result);

std::string InfoJson(std::string_view backend);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_JSON_OUTPUT_H_
