// Squares one element many times, with a quarter of the bit matrix.
//
// GFNI multiplies eight bytes by each block that it loads, and one element would fill only one of
// them. But p(x) = x^(2^b) respects products as well as sums. So cut x into four chunks, of which
// x_i has every fourth byte from byte i on, moved down to byte 0:
//
//   p(x) = p(x_0) + p(z^8) p(x_1) + p(z^16) p(x_2) + p(z^24) p(x_3).
//
// The chunks share the matrix's columns for every fourth byte, which stay in the first-level cache,
// and the four products with their weights p(z^(8i)) run side by side. This is the idea of Brent
// and Kung's modular composition.

#ifndef CURVESUM_FIELD_INTERNAL_CHUNKED_POWER_H_
#define CURVESUM_FIELD_INTERNAL_CHUNKED_POWER_H_

#include "curvesum/field/internal/limbs.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Quarter i takes byte i of every word: those of one vector for its low word, and those of another
// for its high word.
constexpr int ChunkByteIndex(int i, int n) { return i % 8 * 8 + i / 16 + i / 8 % 2 * n; }

template <int kWhich>
constexpr int HalfWordIndex(int i, int /*n*/) {
  return i / 4 * 4 + kWhich;
}

// F is Limbs of 512 bits, and the matrix is in kChunks. Constant-time.
template <class F, class I = Isa>
class ChunkedPower {
 public:
  static CURVESUM_INLINE F Of(const void* matrix, const F& x) {
    return Sum(F::template ProductInEachQuarter<2 * F::kDegree - 1>(ImagesOfChunks(matrix, x),
                                                                    Weights(matrix)));
  }

  // Of(matrix, x) * factor, for when x is not known before the factor: the weights then meet the
  // factor while the matrix is at work.
  static CURVESUM_INLINE F Times(const void* matrix, const F& x, const F& factor) {
    constexpr int kBits = F::kDegree + F::kBits - 1;
    const F weighted = F::template ProductInEachQuarter<kBits>(Weights(matrix), factor);
    return Sum(F::template ProductInEachQuarter<kBits>(ImagesOfChunks(matrix, x), weighted));
  }

 private:
  using V = typename I::Native;

  static CURVESUM_INLINE V Load(const void* matrix, int index) {
    return LoadUnaligned<V>(static_cast<const V*>(matrix) + index);
  }

  static CURVESUM_INLINE F Weights(const void* matrix) {
    return F::Generate([&](int i) CURVESUM_LAMBDA { return Load(matrix, i); });
  }

  static CURVESUM_INLINE F ImagesOfChunks(const void* matrix, const F& x) {
    // Or GCC would load the whole matrix before choosing between Of and Times, and spill it.
    asm volatile("" : "+r"(matrix));
    V sums[2 * F::kLimbs] = {};
    FromTheTop<F::kWords>([&](int w) CURVESUM_LAMBDA {
      const V limb = x.limb[w / 2];
      const V low = w % 2 == 0 ? Shuffle<uint32_t, HalfWordIndex<0>>(limb, limb)
                               : Shuffle<uint32_t, HalfWordIndex<2>>(limb, limb);
      const V high = w % 2 == 0 ? Shuffle<uint32_t, HalfWordIndex<1>>(limb, limb)
                                : Shuffle<uint32_t, HalfWordIndex<3>>(limb, limb);
      FromTheTop<F::kWords>([&](int i) CURVESUM_LAMBDA {
        const int at = F::kLimbs + 2 * w * F::kWords + i;
        // The barrier keeps the compiler from regrouping the sums, which spills them.
        sums[i] = Opaque(sums[i] ^ I::MultiplyBlocks(Load(matrix, at), low) ^
                         I::MultiplyBlocks(Load(matrix, at + F::kWords), high));
      });
    });
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      return Shuffle<uint8_t, ChunkByteIndex>(sums[2 * i], sums[2 * i + (2 * i + 1 < F::kWords)]);
    });
  }

  // The sum of the four quarters, in each of them.
  static CURVESUM_INLINE F Sum(const F& four) {
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      const V v = four.limb[i];
      return Opaque(v ^ __builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5)) ^
             __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3) ^
             __builtin_shufflevector(v, v, 6, 7, 4, 5, 2, 3, 0, 1);
    });
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_CHUNKED_POWER_H_
