#ifndef CURVESUM_INPUT_ENGINES_MYSQL_GTID_H_
#define CURVESUM_INPUT_ENGINES_MYSQL_GTID_H_

#include <optional>
#include <string_view>

#include "curvesum/input/feed.h"

namespace curvesum::input {

// As MySQL prints it: `uuid:1-5:7,uuid:tag:1-3`. Each gives none for any other text.
std::optional<LogPosition> ParseGtidSet(std::string_view text);

// As MariaDB prints the last change of each domain: `domain-server-number,…`. With the servers,
// each of those is an origin too.
std::optional<LogPosition> ParseMariadbPosition(std::string_view text, bool with_servers);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_MYSQL_GTID_H_
