#include "curvesum/table/time_zone.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/civil_time.h"
#include "curvesum/base/text.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::table {
namespace {

// In seconds east of UTC.
std::optional<int> OffsetNamed(std::string_view name) {
  record::TextCursor text(name);
  const bool west = text.Take('-');
  const std::optional<int> hours = west || text.Take('+') ? text.TakeNumber(2, 23) : std::nullopt;
  const std::optional<int> minutes = text.Take(':') ? text.TakeNumber(2, 59) : 0;
  if (!hours || !minutes || !text.rest().empty()) return std::nullopt;
  return (west ? -60 : 60) * (60 * *hours + *minutes);
}

// Abseil would also open any path, and `localtime`. A name may come from a stored file, and must
// mean the same on every machine.
bool LooksLikeAZone(std::string_view name) {
  return !name.empty() && absl::ascii_isupper(name[0]) && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '/' || c == '_' || c == '+' || c == '-' || c == ':';
  });
}

}  // namespace

absl::StatusOr<absl::TimeZone> TimeZoneNamed(std::string_view name) {
  if (const std::optional<int> offset = OffsetNamed(name)) return absl::FixedTimeZone(*offset);
  absl::TimeZone zone;
  if (LooksLikeAZone(name) && absl::LoadTimeZone(name, &zone)) return zone;
  if (LooksLikeAZone(name) && !absl::LoadTimeZone("Europe/Berlin", &zone)) {
    return absl::InvalidArgumentError(
        absl::StrCat("this machine has no time zones in which to look up ", Quoted(name),
                     "; install the package tzdata, or set TZDIR to a zoneinfo folder"));
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " is not a time zone, such as Europe/Berlin, UTC or +05:30"));
}

std::optional<std::string_view> RespelledIn(absl::TimeZone zone, std::string_view text,
                                            std::string& room) {
  std::optional<record::WrittenTimestamp> time =
      record::ReadTimestamp(record::WithoutSpacesAround(text));
  if (!time) return std::nullopt;
  if (!time->has_offset) {
    const absl::TimeZone::TimeInfo found = zone.At(absl::CivilSecond(1970) + time->seconds);
    if (found.kind == absl::TimeZone::TimeInfo::UNIQUE)
      time->seconds = absl::ToUnixSeconds(found.pre);
  }
  char* const out = record::RoomFor(text, room);
  const char* const end = record::WriteTimestamp(time->seconds, time->fraction, out);
  if (end == nullptr) return std::nullopt;
  return std::string_view(out, end);
}

}  // namespace curvesum::table
