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

// These are inline, so that the caller can keep its elements in registers. As an integer, an odd
// last word would travel to an integer register and back.
using OneWord = uint32_t __attribute__((vector_size(8)));

// Words 2i and 2i + 1, as far as the element has them.
template <int kM>
inline TwoWords PairOf(const ElementWords<kM>& x, int i) {
  TwoWords words = {};
  if (2 * i + 1 < WordsOf(kM)) {
    std::memcpy(&words, FirstWord(x) + 2 * i, sizeof words);
  } else if (2 * i < WordsOf(kM)) {
    OneWord last;
    std::memcpy(&last, FirstWord(x) + 2 * i, sizeof last);
    words = __builtin_bit_cast(TwoWords, __builtin_shufflevector(last, last, 0, 1, -1, -1));
  }
  return words;
}

// What function(the five pairs of a, arguments..., out) gives, which returns as multiply_one does.
template <int kM, class Function, class... Arguments>
inline ElementWords<kM> CallInRegisters(Function function, const ElementWords<kM>& a,
                                        Arguments... arguments) {
  using Halves = uint32_t __attribute__((vector_size(16)));
  TwoWords out[5];
  const LowWords low = function(PairOf<kM>(a, 0), PairOf<kM>(a, 1), PairOf<kM>(a, 2),
                                PairOf<kM>(a, 3), PairOf<kM>(a, 4), arguments..., out);
  ElementWords<kM> result;
#pragma GCC unroll 5
  for (int i = 0; i < WordsOf(kM); i += 2) {
    const TwoWords pair = (i / 2 < LowWords::kPairs ? low.pair : out)[i / 2];
    if (i + 1 < WordsOf(kM)) {
      std::memcpy(FirstWord(result) + i, &pair, sizeof pair);
    } else {
      const auto halves = __builtin_bit_cast(Halves, pair);
      const OneWord last = __builtin_shufflevector(halves, halves, 0, 1);
      std::memcpy(FirstWord(result) + i, &last, sizeof last);
    }
  }
  return result;
}

template <int kM>
inline ElementWords<kM> ProductOfElements(const ElementWords<kM>& a, const ElementWords<kM>& b) {
  TwoWords b_rest[5];
  if (WordsOf(kM) > 4) b_rest[2] = PairOf<kM>(b, 2);
  if (WordsOf(kM) > 6) b_rest[3] = PairOf<kM>(b, 3);
  if (WordsOf(kM) > 8) b_rest[4] = PairOf<kM>(b, 4);
  constexpr int kIndex = FieldIndex(kM);
  return CallInRegisters<kM>(active_multiply_one[kIndex].load(std::memory_order_relaxed), a,
                             PairOf<kM>(b, 0), PairOf<kM>(b, 1), b_rest);
}

void SquareElement(int m, uint64_t* x);
void SquareRootOfElement(int m, uint64_t* x);
bool TraceOfElement(int m, const uint64_t* x);
void HalfTraceOfElement(int m, uint64_t* x);

struct ElementAccess {
  template <class Element>
  static auto& StorageOf(Element& x) {
    return x.words_;
  }

  // The words of *x, and of the elements after it in an array.
  template <class Element>
  static auto* WordsAt(Element* x) {
    static_assert(sizeof(*x) == sizeof(x->words_));
    return FirstWord(x->words_);
  }
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_ELEMENT_WORDS_H_
