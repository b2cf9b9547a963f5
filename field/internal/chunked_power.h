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

#include "curvesum/field/internal/gf2m.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// Lane 2i takes byte i of every word.
constexpr int ChunkByteIndex(int i, int /*n*/) { return i % 8 * 8 + i / 16; }

// Takes one element at a time, and a matrix in kChunks. Constant-time.
template <class F>
class ChunkedPower {
 public:
  static CURVESUM_INLINE F Of(const void* matrix, const F& x) {
    return Sum(Four::ProductInChain(ImagesOfChunks(matrix, x), Weights(matrix)));
  }

  // Of(matrix, x) * factor, for when x is not known before the factor: the weights then meet the
  // factor while the matrix is at work.
  static CURVESUM_INLINE F Times(const void* matrix, const F& x, const F& factor) {
    const Four weighted = Four::ProductInChain(
        Weights(matrix),
        Four::Generate([&](int i) CURVESUM_LAMBDA { return Q::InEach(factor.word[i]); }));
    return Sum(Four::ProductInChain(ImagesOfChunks(matrix, x), weighted));
  }

 private:
  using Q = QuartersOf<typename F::Pack::Isa>;
  using Four = Gf2m<F::kDegree, Q>;
  using Word = typename Q::Word;

  static CURVESUM_INLINE Four Weights(const void* matrix) {
    return Four::Load(static_cast<const uint64_t*>(matrix));
  }

  static CURVESUM_INLINE Four ImagesOfChunks(const void* matrix, const F& x) {
    const uint64_t* blocks = static_cast<const uint64_t*>(matrix) + Four::kStride;
    Four sum = Four::Zero();
    CURVESUM_UNROLL
    for (int w = 0; w < F::kWords; ++w, blocks += 2 * Four::kStride) {
      const Word low = Q::InEach(x.word[w]);
      const Word high = low >> 32;
      // The barrier keeps the compiler from regrouping the sums, which spills them.
      sum = Four::Generate([&](int i) CURVESUM_LAMBDA {
        const uint64_t* at = blocks + i * Q::kLanes;
        return Opaque(sum.word[i] ^ Q::Isa::MultiplyBlocks(Q::Load(at), low) ^
                      Q::Isa::MultiplyBlocks(Q::Load(at + Four::kStride), high));
      });
    }
    return Four::Generate([&](int i) CURVESUM_LAMBDA {
      return Shuffle<uint8_t, ChunkByteIndex>(sum.word[i], sum.word[i]);
    });
  }

  static CURVESUM_INLINE F Sum(const Four& four) {
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      const Word word = four.word[i];
      const Vector128 terms[] = {Q::template Quarter<0>(word), Q::template Quarter<1>(word),
                                 Q::template Quarter<2>(word), Q::template Quarter<3>(word)};
      return terms[0] ^ terms[1] ^ terms[2] ^ terms[3];
    });
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_CHUNKED_POWER_H_
