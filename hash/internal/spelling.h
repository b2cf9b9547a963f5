// The one spelling of each typed value: the table in section 6 of docs/spec.md.
//
// Each function writes at `out` and returns the end of what it wrote, or null if the value has no
// spelling. It may scribble on the rest of the room that it asks for.

#ifndef CURVESUM_HASH_INTERNAL_SPELLING_H_
#define CURVESUM_HASH_INTERNAL_SPELLING_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/hash/value_type.h"

namespace curvesum::internal {

// Room for any integer, float, date or timestamp. The longest is a double near 1e-308.
inline constexpr size_t kSpellingRoom = 352;

inline constexpr int kMaxExponent = 1000;

char* SpellInteger(int64_t value, char* out);
char* SpellInteger(uint64_t value, char* out);

// value / 10^scale, for a scale from 0 to kMaxScale.
inline constexpr int kMaxScale = 18;
char* SpellScaled(int64_t value, int scale, char* out);

// The shortest digits that read back as the same value of the argument's own type.
char* SpellFloat(double value, char* out);
char* SpellFloat(float value, char* out);

// digits * 10^exponent, where `digits` holds only decimal digits, with any number of zeros at
// either end. Needs room for digits.size() + |exponent| + 3 bytes.
char* SpellDecimal(bool negative, std::string_view digits, int64_t exponent, char* out);

constexpr std::string_view SpellBool(bool value) { return value ? "true" : "false"; }

// Both count from 1970-01-01 UTC, and return null outside the years 1 to 9999. Requires that
// `nanoseconds` is below 10^9.
char* SpellDate(int64_t days, char* out);
char* SpellTimestamp(int64_t seconds, uint32_t nanoseconds, char* out);

// Reads `text` as a value of `type`. Needs room for text.size() + kRespellingRoom bytes, which must
// not overlap `text`.
inline constexpr size_t kRespellingRoom = kMaxExponent + 32;
char* Respell(ValueType type, std::string_view text, char* out);
char* RespellNumber(std::string_view text, char* out);
char* RespellDate(std::string_view text, char* out);
char* RespellTimestamp(std::string_view text, char* out);

// Why Respell refused `text`, quoting at most its first few bytes.
absl::Status NotOfType(ValueType type, std::string_view text);

}  // namespace curvesum::internal

#endif  // CURVESUM_HASH_INTERNAL_SPELLING_H_
