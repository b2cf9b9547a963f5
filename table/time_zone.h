#ifndef CURVESUM_TABLE_TIME_ZONE_H_
#define CURVESUM_TABLE_TIME_ZONE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace curvesum::table {

// A name of the IANA database, such as Europe/Berlin, or UTC, or an offset such as +05:30.
absl::StatusOr<absl::TimeZone> TimeZoneNamed(std::string_view name);

// The spelling of a finite timestamp, which is taken to be in `zone` unless it has an offset. A
// time that the zone has twice, or never, is not shifted. The result lies in `room`, which `text`
// must not.
std::optional<std::string_view> RespelledIn(absl::TimeZone zone, std::string_view text,
                                            std::string& room);

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_TIME_ZONE_H_
