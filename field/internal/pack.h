// Packs of 64-bit lanes, on which all arithmetic is written.
//
// A back end is one header that defines `struct Isa`:
//
//   Native                     its widest vector of words
//   Clmul<odd>(a, b)           in each 128 bits, the carry-less product of the even or odd words;
//                              for Native and for Vector128
//   kMultiplierBytes           the size of the widest vector for which that is one instruction
//   TopBits(v)                 the top bit of each byte, as an integer
//   LoadPrefix(from, size)     as LoadPrefixByCopy, for a size of at most 64; or else
//   LoadMaskedWords(from, m)   the 32-bit words that m has set, and zeros. Reads no others
//   PlacesOfBits(mask)         optional: the numbers of the bits that are set, one to a byte
//   kSquaresWithoutMultiplier  whether it has Spread(a): Clmul<0>(a, a) and Clmul<1>(a, a)
//   kArrayForm                 the bit matrices that it applies fastest to many elements:
//     kNibbles needs LookUpNibbles(table, nibbles), a look-up in 16 bytes for each byte
//     kBlocks needs MultiplyBlocks(blocks, bytes), each byte times the 8x8 matrix in its word

#ifndef CURVESUM_FIELD_INTERNAL_PACK_H_
#define CURVESUM_FIELD_INTERNAL_PACK_H_

#include <utility>

#include "curvesum/field/internal/fields.h"
#include "curvesum/field/internal/kernels.h"
#include "curvesum/field/internal/vector.h"

#include CURVESUM_ISA_HEADER

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Carry-less products as the multiplier leaves them: those of the even lanes, and of the odd ones.
template <class V, int kHalves>
struct Products {
  V half[kHalves];

  friend CURVESUM_INLINE Products operator^(Products a, const Products& b) {
    CURVESUM_UNROLL
    for (int i = 0; i < kHalves; ++i) a.half[i] ^= b.half[i];
    return a;
  }
};

constexpr int LowHalvesFirst(int i, int /*n*/) { return (i & ~3) | (i & 1) << 1 | (i & 2) >> 1; }

// All the lanes of a vector. (Isa is a parameter so that a primitive it lacks is never looked up.)
template <class I = Isa>
struct LanesOf {
  using Isa = I;
  using Word = typename I::Native;
  using Product = Products<Word, 2>;
  static constexpr int kLanes = sizeof(Word) / sizeof(uint64_t);

  static CURVESUM_INLINE Word Load(const uint64_t* from) { return LoadUnaligned<Word>(from); }
  static CURVESUM_INLINE void Store(uint64_t* to, Word word) { StoreUnaligned(to, word); }
  static CURVESUM_INLINE Word Broadcast(uint64_t value) { return Word{} + value; }

  static CURVESUM_INLINE Product Multiply(Word a, Word b) {
    return {{I::template Clmul<0>(a, b), I::template Clmul<1>(a, b)}};
  }
  static CURVESUM_INLINE WordPair<Word> Split(const Product& p) {
    return {Zip<uint64_t, 0>(p.half[0], p.half[1]), Zip<uint64_t, 1>(p.half[0], p.half[1])};
  }
  static CURVESUM_INLINE WordPair<Word> Square(Word a) {
    if constexpr (I::kSquaresWithoutMultiplier) {
      return I::Spread(Shuffle<uint32_t, LowHalvesFirst>(a, a));
    } else {
      return Split(Multiply(a, a));
    }
  }

  // Whether any lane of a mask is set.
  static CURVESUM_INLINE bool Any(Word mask) { return I::TopBits(mask) != 0; }
};
using Lanes = LanesOf<>;

// One lane: the low word of a 128-bit vector, whose high word holds nothing of meaning.
template <class I = Isa>
struct SingleOf {
  using Isa = I;
  using Word = Vector128;
  using Product = Products<Word, 1>;
  static constexpr int kLanes = 1;

  static CURVESUM_INLINE Word Load(const uint64_t* from) { return Word{*from, 0}; }
  static CURVESUM_INLINE void Store(uint64_t* to, Word word) { *to = word[0]; }
  static CURVESUM_INLINE Word Broadcast(uint64_t value) { return Word{value, 0}; }

  static CURVESUM_INLINE Product Multiply(Word a, Word b) { return {{I::template Clmul<0>(a, b)}}; }
  static CURVESUM_INLINE WordPair<Word> Split(const Product& p) {
    return {p.half[0], Zip<uint64_t, 1>(p.half[0], p.half[0])};
  }
  static CURVESUM_INLINE WordPair<Word> Square(Word a) {
    if constexpr (I::kSquaresWithoutMultiplier && sizeof(typename I::Native) == sizeof(Word)) {
      return Split({{I::Spread(a).low}});
    } else {
      return Split(Multiply(a, a));
    }
  }

  static CURVESUM_INLINE bool Any(Word mask) { return mask[0] != 0; }
};
using Single = SingleOf<>;

// The even lanes of a 512-bit vector, whose products take half the instructions of all eight. They
// hold parts of one element's work.
template <class I = Isa>
struct QuartersOf : LanesOf<I> {
  using Word = typename I::Native;
  using Product = Products<Word, 1>;

  static CURVESUM_INLINE Product Multiply(Word a, Word b) { return {{I::template Clmul<0>(a, b)}}; }
  static CURVESUM_INLINE WordPair<Word> Split(const Product& p) {
    return {p.half[0], Zip<uint64_t, 1>(p.half[0], p.half[0])};
  }

  // A vector that has `two` in each quarter, or is it.
  template <class V>
  static CURVESUM_INLINE Word InEach(V two) {
    if constexpr (sizeof(V) == sizeof(Word)) {
      return two;
    } else {
      return __builtin_shufflevector(two, two, 0, 1, 0, 1, 0, 1, 0, 1);
    }
  }
  // One quarter, in each 128 bits of a V.
  template <int kIndex, class V = Vector128>
  static CURVESUM_INLINE V Quarter(Word word) {
    const Vector128 two = __builtin_shufflevector(word, word, 2 * kIndex, 2 * kIndex + 1);
    if constexpr (sizeof(V) == sizeof(Word)) {
      return InEach(two);
    } else {
      return two;
    }
  }
};

// Whether P is Single, on a back end that can spread its work over quarters.
template <class P>
inline constexpr bool kHasQuarters = P::kLanes == 1 && sizeof(typename P::Isa::Native) == 64;

// A mask has all the bits of a lane set or all clear.

// Hides from the compiler that a value is a mask, so that it cannot turn a selection into a branch.
template <class Word>
CURVESUM_INLINE Word Opaque(Word mask) {
#if defined(CURVESUM_MSAN)  // It would report the operand of an `asm`.
  const volatile Word hidden = mask;
  mask = hidden;
#elif defined(CURVESUM_SIMDE)
  asm("" : "+m"(mask));
#elif defined(__x86_64__)
  asm("" : "+v"(mask));
#elif defined(__aarch64__)
  asm("" : "+w"(mask));
#else
  asm("" : "+m"(mask));
#endif
  return mask;
}

template <class Word>
CURVESUM_INLINE Word MaskOfTopBit(Word word) {
  return Opaque(As<uint64_t>(As<int64_t>(word) >> 63));
}

template <class Word>
CURVESUM_INLINE Word MaskOfZero(Word word) {
  return Opaque(As<uint64_t>(word == 0));
}

// The builds with CURVESUM_FEW_FIELDS have only the fields of gls254, sect163r1 and sect233k1.
constexpr bool IsBuilt([[maybe_unused]] int m) {
#if defined(CURVESUM_FEW_FIELDS)
  return m == 127 || m == 163 || m == 233;
#else
  return true;
#endif
}

template <class Kernels, template <int, class> class Make, int kM, class Pack>
constexpr Kernels TableIfBuilt() {
  if constexpr (IsBuilt(kM)) {
    return Make<kM, Pack>::kTable;
  } else {
    return {};
  }
}

template <class Kernels, template <int, class> class Make, int... kI>
constexpr PerField<Kernels> TablesOf(std::integer_sequence<int, kI...>) {
  return {{{TableIfBuilt<Kernels, Make, kFields[kI].m, Single>(),
            TableIfBuilt<Kernels, Make, kFields[kI].m, Lanes>()}...}};
}

// Gathers Make<m, Pack>::kTable for every field and both packs.
template <class Kernels, template <int, class> class Make>
constexpr PerField<Kernels> TablesPerField() {
  return TablesOf<Kernels, Make>(std::make_integer_sequence<int, kFieldCount>());
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_PACK_H_
