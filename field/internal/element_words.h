// The implementation of FieldElement: functions on the WordsOf(m) words of an element of GF(2^m).
// They use the active back end, and change any `x` in place.

#ifndef CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_
#define CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"
#include "curvesum/field/internal/dispatch.h"
#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {

absl::Status ElementFromBytes(int m, std::string_view bytes, uint64_t* x);
std::string ElementToBytes(int m, const uint64_t* x);

// Compilers would keep an array of two words in integer registers.
template <int kM>
using ElementWords =
    std::conditional_t<WordsOf(kM) == 2, TwoWords, std::array<uint64_t, WordsOf(kM)>>;

template <class Storage>
auto* FirstWord(Storage& words) {
  using Word = std::conditional_t<std::is_const_v<Storage>, const uint64_t, uint64_t>;
  return reinterpret_cast<Word*>(&words);
}

// Inline, so that the caller can keep its elements in registers.
template <int kM>
inline ElementWords<kM> ProductOfElements(const ElementWords<kM>& a, const ElementWords<kM>& b) {
  constexpr int kWords = WordsOf(kM);
  // As an integer, an odd last word would travel to an integer register and back.
  using OneWord = uint32_t __attribute__((vector_size(8)));
  using Halves = uint32_t __attribute__((vector_size(16)));
  const auto two = [](const ElementWords<kM>& x, int i) {
    TwoWords words = {};
    if (i + 1 < kWords) {
      std::memcpy(&words, FirstWord(x) + i, sizeof words);
    } else if (i < kWords) {
      OneWord last;
      std::memcpy(&last, FirstWord(x) + i, sizeof last);
      words = __builtin_bit_cast(TwoWords, __builtin_shufflevector(last, last, 0, 1, -1, -1));
    }
    return words;
  };
  TwoWords b_rest[5];
  if (kWords > 4) b_rest[2] = two(b, 4);
  if (kWords > 6) b_rest[3] = two(b, 6);
  if (kWords > 8) b_rest[4] = two(b, 8);
  TwoWords out[5];
  constexpr int kIndex = FieldIndex(kM);
  const LowWords low = active_multiply_one[kIndex].load(std::memory_order_relaxed)(
      two(a, 0), two(a, 2), two(a, 4), two(a, 6), two(a, 8), two(b, 0), two(b, 2), b_rest, out);
  ElementWords<kM> product;
#pragma GCC unroll 5
  for (int i = 0; i < kWords; i += 2) {
    const TwoWords pair = (i / 2 < LowWords::kPairs ? low.pair : out)[i / 2];
    if (i + 1 < kWords) {
      std::memcpy(FirstWord(product) + i, &pair, sizeof pair);
    } else {
      const auto halves = __builtin_bit_cast(Halves, pair);
      const OneWord last = __builtin_shufflevector(halves, halves, 0, 1);
      std::memcpy(FirstWord(product) + i, &last, sizeof last);
    }
  }
  return product;
}

void SquareElement(int m, uint64_t* x);
void SquareRootOfElement(int m, uint64_t* x);
bool TraceOfElement(int m, const uint64_t* x);
void HalfTraceOfElement(int m, uint64_t* x);

struct ElementAccess {
  // The words of *x, and of the elements after it in an array.
  template <class Element>
  static auto* WordsAt(Element* x) {
    static_assert(sizeof(*x) == sizeof(x->words_));
    return FirstWord(x->words_);
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_
