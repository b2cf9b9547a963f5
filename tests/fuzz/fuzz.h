// What a fuzzer's source defines and may use. It reports a fault with CURVESUM_CHECK.

#ifndef CURVESUM_TESTS_FUZZ_FUZZ_H_
#define CURVESUM_TESTS_FUZZ_FUZZ_H_

#include <cstdint>
#include <string_view>

#include "curvesum/field/internal/check.h"

namespace curvesum::testing {

// Each fuzzer defines this.
void Fuzz(std::string_view input);

// Removes and returns the first byte, or zero if there is none.
uint8_t TakeByte(std::string_view& input);

// Whether `text` may name a curve that this build leaves out, the use of which would abort.
bool MayNameMissingCurve(std::string_view text);

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_FUZZ_FUZZ_H_
