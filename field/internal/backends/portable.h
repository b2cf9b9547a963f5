// The back end for any 64-bit CPU. pack.h says what each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_PORTABLE_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_PORTABLE_H_

#include "curvesum/field/internal/map_form.h"
#include "curvesum/field/internal/vector.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa {
  using Native = Vector128;
  static constexpr int kMultiplierBytes = 16;
  static constexpr MapForm kArrayForm = MapForm::kRows;
  static constexpr bool kSquaresWithoutMultiplier = true;

  // Integer products of every fourth bit leave three spare bits for the carries of each sum, so no
  // table is needed and nothing is indexed by a secret. A sum of 16 terms would overflow them,
  // hence the top four bits of `a` go apart.
  static CURVESUM_NOINLINE Vector128 ClmulWords(uint64_t a, uint64_t b) {
    using Double = unsigned __int128;
    constexpr uint64_t kComb = 0x1111111111111111;
    constexpr uint64_t kTop = 0xf000000000000000;
    Double product = 0;
    CURVESUM_UNROLL
    for (int phase = 0; phase < 4; ++phase) {
      Double sum = 0;
      CURVESUM_UNROLL
      for (int i = 0; i < 4; ++i) {
        sum ^= Double{a & ~kTop & (kComb << i)} * (b & (kComb << ((phase - i) & 3)));
      }
      product ^= sum & ((Double{kComb} << 64 | kComb) << phase);
      product ^= Double{a & kTop} * (b & (kComb << phase));
    }
    return Vector128{static_cast<uint64_t>(product), static_cast<uint64_t>(product >> 64)};
  }

  template <int kOdd>
  static CURVESUM_INLINE Vector128 Clmul(Vector128 a, Vector128 b) {
    return ClmulWords(a[kOdd], b[kOdd]);
  }

  static CURVESUM_INLINE WordPair<Native> Spread(Native a) {
    const auto spread = [](Native v) CURVESUM_LAMBDA {
      v = (v | v << 4) & 0x0f0f0f0f0f0f0f0f;
      v = (v | v << 2) & 0x3333333333333333;
      return (v | v << 1) & 0x5555555555555555;
    };
    return {spread(Zip<uint8_t, 0>(a, Native{})), spread(Zip<uint8_t, 1>(a, Native{}))};
  }

  static CURVESUM_INLINE uint64_t TopBits(Native v) {
    const auto gather = [](uint64_t word) CURVESUM_LAMBDA {
      return (word & 0x8080808080808080) * 0x0002040810204081 >> 56;
    };
    return gather(v[0]) | gather(v[1]) << 8;
  }

  static CURVESUM_INLINE Native LoadPrefix(const char* from, size_t size) {
    return LoadPrefixByCopy<Native>(from, size);
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_PORTABLE_H_
