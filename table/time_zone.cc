#include "curvesum/table/time_zone.h"

#include <algorithm>
#include <cstdint>
#include <vector>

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

// What is to be added to a local time. It is 0 for one that the zone has twice, or never.
int64_t LookUpShift(absl::TimeZone zone, int64_t local) {
  const absl::TimeZone::TimeInfo found = zone.At(absl::CivilSecond(1970) + local);
  return found.kind == absl::TimeZone::TimeInfo::UNIQUE ? absl::ToUnixSeconds(found.pre) - local
                                                        : 0;
}

// The same, from what this thread remembers of some spans of twelve days. A look-up takes longer
// than hashing the row.
int64_t ShiftOf(absl::TimeZone zone, int64_t local) {
  constexpr int kSpanBits = 20;
  constexpr int64_t kMostOffset = 2 * 86'400;
  struct Span {
    absl::TimeZone zone;
    int64_t number = INT64_MIN;
    std::optional<int32_t> shift;  // None if the clocks change in or near it.
    int misses = 0;
  };
  thread_local std::vector<Span> spans(4096);
  const int64_t number = local >> kSpanBits;
  Span& span = spans[static_cast<uint64_t>(number) % 4096];
  if (span.number != number || span.zone != zone) {
    // Filling it takes many look-ups, so two spans must not keep pushing each other out.
    if (++span.misses < 16) return LookUpShift(zone, local);
    const absl::Time start = absl::FromUnixSeconds((number << kSpanBits) - kMostOffset);
    const absl::Time end = absl::FromUnixSeconds(((number + 1) << kSpanBits) + kMostOffset);
    // No zone has changed its offset and changed it back within a day.
    const int offset = zone.At(start).offset;
    span = {zone, number, -offset};
    for (absl::Time time = start; time < end + absl::Hours(24); time += absl::Hours(24)) {
      if (zone.At(time).offset != offset) span.shift.reset();
    }
  }
  return span.shift ? *span.shift : LookUpShift(zone, local);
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
  if (!time->has_offset) time->seconds += ShiftOf(zone, time->seconds);
  char* const out = record::RoomFor(text, room);
  const char* const end = time->fraction.empty()
                              ? record::SpellTimestamp(time->seconds, 0, out)
                              : record::WriteTimestamp(time->seconds, time->fraction, out);
  if (end == nullptr) return std::nullopt;
  return std::string_view(out, end);
}

}  // namespace curvesum::table
