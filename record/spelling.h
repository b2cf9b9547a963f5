// The one spelling of each typed value: the table in section 6 of docs/spec.md.
//
// Each function writes at `out` and returns the end of what it wrote, or null if the value has no
// spelling. It may scribble on the rest of the room that it asks for.

#ifndef CURVESUM_RECORD_SPELLING_H_
#define CURVESUM_RECORD_SPELLING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/record/spell_digits.h"
#include "curvesum/record/value_type.h"

namespace curvesum::record {

inline constexpr int kMaxExponent = 1000;

// The limit on a row, as it stands in a file and once it is spelled.
inline constexpr size_t kMaxRowBytes = size_t{256} << 20;
constexpr size_t RoomLeftInRow(size_t used) {
  return used < kMaxRowBytes ? kMaxRowBytes - used : 0;
}

// digits * 10^exponent, where `digits` holds only decimal digits, with any number of zeros at
// either end. Needs room for digits.size() + |exponent| + 3 bytes.
char* SpellDecimal(bool negative, std::string_view digits, int64_t exponent, char* out);

constexpr std::string_view SpellBool(bool value) { return value ? "true" : "false"; }

inline constexpr std::string_view kNotANumber = "NaN";
constexpr std::string_view SpellInfinity(bool negative) {
  return negative ? "-Infinity" : "Infinity";
}

constexpr std::string_view SpellEndOfTime(bool past) { return past ? "-infinity" : "infinity"; }

// With no months, this is also the spelling of a time. `nanoseconds` is as for SpellTimestamp.
char* SpellInterval(int64_t months, int64_t seconds, uint32_t nanoseconds, char* out);

inline constexpr size_t kUuidBytes = 16;
char* SpellUuid(const char* bytes, char* out);

// Reads `text` as a value of `type`, which must not be kJson. Needs room for text.size() +
// kRespellingRoom bytes, which must not overlap `text`.
inline constexpr size_t kRespellingRoom = kMaxExponent + 64;
char* Respell(ValueType type, std::string_view text, char* out);

// Makes `room` that large.
inline char* RoomFor(std::string_view text, std::string& room) {
  if (room.size() < text.size() + kRespellingRoom) room.resize(text.size() + kRespellingRoom);
  return room.data();
}

// Respell for any type. The result lies in `room`, which `text` must not.
std::optional<std::string_view> Respelled(ValueType type, std::string_view text, std::string& room,
                                          size_t most_json_bytes = kMaxRowBytes);

// How many digits after the point are kept.
struct Digits {
  uint32_t places = 0;
  bool round = false;  // Or else the others are cut off.

  friend bool operator==(const Digits&, const Digits&) = default;
};

// The parts of Respell, which take no spaces around the text.
char* RespellNumber(std::string_view text, char* out);
char* RespellNumber(std::string_view text, char* out, Digits digits);
char* RespellFloat32(std::string_view text, char* out);
char* RespellFloat64(std::string_view text, char* out);
char* RespellDate(std::string_view text, char* out);
char* RespellTimestamp(std::string_view text, char* out, std::optional<Digits> digits = {});
char* RespellEpoch(ValueType type, std::string_view text, char* out);
char* RespellTime(std::string_view text, char* out);
char* RespellInterval(std::string_view text, char* out, std::optional<Digits> digits = {});

// A finite timestamp as some text has it.
struct WrittenTimestamp {
  int64_t seconds;            // From 1970, and in UTC if it has an offset.
  std::string_view fraction;  // The digits after the point.
  bool has_offset;
};
std::optional<WrittenTimestamp> ReadTimestamp(std::string_view text);
// Needs room for fraction.size() + kSpellingRoom bytes.
char* WriteTimestamp(int64_t seconds, std::string_view fraction, char* out);

absl::Status SpelledRowTooLong();

// Why Respell refused `text`, quoting at most its first few bytes.
absl::Status NotOfType(ValueType type, std::string_view text);

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_SPELLING_H_
