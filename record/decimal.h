#ifndef CURVESUM_RECORD_DECIMAL_H_
#define CURVESUM_RECORD_DECIMAL_H_

#include <cstdint>
#include <string_view>

#include "curvesum/record/spelling.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::record {

// The number whole.fraction * 10^exponent.
struct Decimal {
  bool negative = false;
  std::string_view whole = {};
  std::string_view fraction = {};
  int64_t exponent = 0;
};

// Takes what follows the sign of a finite value of the type `number`.
__attribute__((always_inline)) inline bool TakeDecimal(TextCursor& text, Decimal& number) {
  number.whole = text.TakeDigits();
  if (text.Take('.')) number.fraction = text.TakeDigits();
  if (number.whole.empty() && number.fraction.empty()) return false;
  if (!text.Take('e') && !text.Take('E')) return true;
  const bool below_one = text.TakeSign();
  const std::string_view digits = text.TakeDigits();
  for (const char digit : digits) {
    number.exponent = 10 * number.exponent + (digit - '0');
    if (number.exponent > kMaxExponent) return false;
  }
  if (below_one) number.exponent = -number.exponent;
  return !digits.empty();
}

// Needs room for its digits and |exponent| + 3 more bytes.
char* SpellDecimal(const Decimal& number, char* out);

}  // namespace curvesum::record

#endif  // CURVESUM_RECORD_DECIMAL_H_
