// What FieldElement is made of: functions on the WordsOf(m) words of an element of GF(2^m). They
// use the active back end, and change `x` in place.

#ifndef CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_
#define CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {

absl::Status ElementFromBytes(int m, std::string_view bytes, uint64_t* x);
std::string ElementToBytes(int m, const uint64_t* x);

void MultiplyElement(int m, uint64_t* x, const uint64_t* factor);
void SquareElement(int m, uint64_t* x);
void SquareRootOfElement(int m, uint64_t* x);
bool TraceOfElement(int m, const uint64_t* x);
void HalfTraceOfElement(int m, uint64_t* x);

struct ElementAccess {
  // The words of *x, and of the elements after it in an array.
  template <class Element>
  static auto* WordsAt(Element* x) {
    static_assert(sizeof(*x) == sizeof(x->words_));
    return x->words_.data();
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_
