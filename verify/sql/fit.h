// Whether a column can hold a value. An engine would cut or round many that it cannot, in silence.

#ifndef CURVESUM_VERIFY_SQL_FIT_H_
#define CURVESUM_VERIFY_SQL_FIT_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/own_type.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/native_type.h"

namespace curvesum::verify {

inline absl::Status Unless(bool fits, std::string_view why) {
  return fits ? absl::OkStatus() : absl::InvalidArgumentError(why);
}

// Whether reading the text as this type gives it back.
bool IsSpelling(ValueType type, std::string_view text);

// The value's own text if it reads as its spelling, and otherwise that.
std::string_view TextOf(ValueType type, const SqlValue& value);

// The type as which a column's values are read back.
ValueType TypeReadAs(const table::OwnType& type);

// For what PostgreSQL and MySQL limit alike: the range and the digits of numbers, the length of
// text and the digits of a second, of which a type that does not say has `usual_fraction`.
absl::Status RequireFit(const table::OwnType& type, const NativeType& native,
                        std::string_view spelling, int usual_fraction);

// For UTF-8, and the name that either engine has for a character set. Those that are not known
// here are left to the server, which refuses the script.
absl::Status RequireCharacters(std::string_view charset, std::string_view text);

absl::Status RequireMember(std::span<const std::string> members, std::string_view text);

// For the spelling of JSON, and an engine that keeps it parsed.
struct JsonTraits {
  bool has_repeated_name = false;
  bool has_nul = false;
  bool has_long_number = false;  // One that is neither a double nor an integer of 64 bits.
};
JsonTraits TraitsOfJson(std::string_view json);

// Calls visit(character) for each of UTF-8.
void ForEachCharacter(std::string_view text, auto visit) {
  while (!text.empty()) {
    size_t size = 1;
    while (size < text.size() && (text[size] & 0xc0) == 0x80) ++size;
    visit(text.substr(0, size));
    text.remove_prefix(size);
  }
}

char32_t CodeOf(std::string_view character);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_SQL_FIT_H_
