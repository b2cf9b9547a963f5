#ifndef CURVESUM_FIELD_ELEMENT_H_
#define CURVESUM_FIELD_ELEMENT_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/field/internal/element_words.h"

namespace curvesum {

// An element of GF(2^M), for M = 127, 163, 193, 233, 239, 283, 409 or 571, with the moduli of
// docs/spec.md. A small value. Everything but FromBytes runs in constant time.
template <int M>
  requires(internal::FieldIndex(M) >= 0)
class FieldElement {
 public:
  // Zero.
  FieldElement() = default;
  static FieldElement One() {
    FieldElement one;
    one.words_[0] = 1;
    return one;
  }

  // Reads ceil(M / 8) big-endian bytes, as in SEC 1. Fails on another length or a set spare bit.
  static absl::StatusOr<FieldElement> FromBytes(std::string_view bytes) {
    FieldElement x;
    const absl::Status status = internal::ElementFromBytes(M, bytes, internal::FirstWord(x.words_));
    if (!status.ok()) return status;
    return x;
  }
  std::string ToBytes() const { return internal::ElementToBytes(M, internal::FirstWord(words_)); }

  // Addition is also subtraction.
  friend FieldElement operator+(FieldElement a, const FieldElement& b) {
    if constexpr (kWords == 2) {
      a.words_ ^= b.words_;
    } else {
      for (int i = 0; i < kWords; ++i) a.words_[i] ^= b.words_[i];
    }
    return a;
  }
  friend FieldElement operator*(FieldElement a, const FieldElement& b) {
    a.words_ = internal::ProductOfElements<M>(a.words_, b.words_);
    return a;
  }
  friend bool operator==(const FieldElement& a, const FieldElement& b) {
    uint64_t difference = 0;
    for (int i = 0; i < kWords; ++i) difference |= a.words_[i] ^ b.words_[i];
    return difference == 0;
  }

  FieldElement Square() const { return After(internal::SquareElement); }
  FieldElement SquareRoot() const { return After(internal::SquareRootOfElement); }
  // The trace to GF(2).
  bool Trace() const { return internal::TraceOfElement(M, internal::FirstWord(words_)); }
  // If Trace() is false, a root of s^2 + s = *this. The other is that plus One().
  FieldElement HalfTrace() const { return After(internal::HalfTraceOfElement); }

 private:
  friend struct internal::ElementAccess;
  static constexpr int kWords = internal::WordsOf(M);

  FieldElement After(void (*change)(int, uint64_t*)) const {
    FieldElement x = *this;
    change(M, internal::FirstWord(x.words_));
    return x;
  }

  internal::ElementWords<M> words_ = {};
};

}  // namespace curvesum

#endif  // CURVESUM_FIELD_ELEMENT_H_
