// How the words of BLAKE3 states get into lanes and out of them. A `Column` holds the same 32-bit
// word of kCount states.

#ifndef CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_
#define CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_

#include "curvesum/field/internal/pack.h"
#include "curvesum/hash/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// A block of each of two packs of messages.
struct VectorColumns {
  using Native = Isa::Native;
  using Column = Vector<uint32_t, sizeof(Native)>;
  static constexpr int kCount = sizeof(Native) / sizeof(uint32_t);
  static constexpr int kPackLanes = Lanes::kLanes;

  static CURVESUM_INLINE Column MaskOfZero(Column x) { return As<uint32_t>(x == 0); }
  static CURVESUM_INLINE Column MaskOfNegative(Column x) {
    return As<uint32_t>(As<int32_t>(x) >> 31);
  }

  static CURVESUM_INLINE bool AllAre(Column x, uint32_t value) {
    return !Lanes::Any(As<uint64_t>(x != value));
  }
  static CURVESUM_INLINE bool AllAreAtMost(Column x, uint32_t value) {
    return !Lanes::Any(As<uint64_t>(x > value));
  }

  template <int kDistance>
  static constexpr int PartnerIndex(int i, int /*n*/) {
    return i ^ kDistance;
  }

  template <int kDistance = kCount / 2>
  static CURVESUM_INLINE uint32_t Largest(Column x) {
    if constexpr (kDistance == 0) {
      return x[0];
    } else {
      const Column partner = Shuffle<uint32_t, PartnerIndex<kDistance>>(x, x);
      return Largest<kDistance / 2>(x > partner ? x : partner);
    }
  }

  // Exchanges the high kWords words of each 2 kWords in one vector with the low ones in another.
  template <int kWords, int kHalf>
  static constexpr int ExchangeIndex(int i, int n) {
    return (i & ~kWords) + kHalf * kWords + ((i & kWords) != 0 ? n : 0);
  }

  // Transposes a square of 32-bit words: first its 128-bit groups, then within them. In that order
  // the compiler drops half of the work when only the first columns are used.
  template <int kDistance = kCount / 2>
  static CURVESUM_INLINE void Transpose(Column* v) {
    if constexpr (kDistance >= 4) {
      CURVESUM_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if ((i & kDistance) != 0) continue;
        const Column a = v[i];
        const Column b = v[i + kDistance];
        v[i] = Shuffle<uint64_t, ExchangeIndex<kDistance / 2, 0>>(a, b);
        v[i + kDistance] = Shuffle<uint64_t, ExchangeIndex<kDistance / 2, 1>>(a, b);
      }
      Transpose<kDistance / 2>(v);
    } else {
      CURVESUM_UNROLL
      for (int i = 0; i < kCount; i += 4) {
        const Column low01 = Zip<uint32_t, 0>(v[i], v[i + 1]);
        const Column high01 = Zip<uint32_t, 1>(v[i], v[i + 1]);
        const Column low23 = Zip<uint32_t, 0>(v[i + 2], v[i + 3]);
        const Column high23 = Zip<uint32_t, 1>(v[i + 2], v[i + 3]);
        v[i] = Zip<uint64_t, 0>(low01, low23);
        v[i + 1] = Zip<uint64_t, 1>(low01, low23);
        v[i + 2] = Zip<uint64_t, 0>(high01, high23);
        v[i + 3] = Zip<uint64_t, 1>(high01, high23);
      }
    }
  }

  // Fills the first kWords columns of `block`. piece(lane) is a Piece of at most 4 kWords bytes.
  template <int kWords, class PieceOf>
  static CURVESUM_INLINE void LoadBlock(PieceOf piece, Column* block) {
    CURVESUM_UNROLL
    for (int first = 0; first < kWords; first += kCount) {
      Column rows[kCount];
      CURVESUM_UNROLL
      for (int lane = 0; lane < kCount; ++lane) {
        const auto [data, size] = piece(lane);
        const size_t skipped = size < size_t{4} * first ? size : size_t{4} * first;
        rows[lane] = As<uint32_t>(Isa::LoadPrefix(data + skipped, size - skipped));
      }
      Transpose(rows);
      CURVESUM_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (first + i < kWords) block[first + i] = rows[i];
      }
    }
  }

  // Writes the 64-bit words that two columns make up to the first `packs` packs, `stride` apart.
  static CURVESUM_INLINE void StoreWords(Column low, Column high, uint64_t* out, size_t stride,
                                         size_t packs) {
    StoreUnaligned(out, Zip<uint32_t, 0, sizeof(Column)>(low, high));
    if (packs > 1) StoreUnaligned(out + stride, Zip<uint32_t, 1, sizeof(Column)>(low, high));
  }
};

// One message, in ordinary registers.
struct ScalarColumns {
  using Column = uint32_t;
  static constexpr int kCount = 1;
  static constexpr int kPackLanes = 1;

  static CURVESUM_INLINE Column MaskOfZero(Column x) { return x == 0 ? ~0U : 0; }
  static CURVESUM_INLINE Column MaskOfNegative(Column x) { return 0 - (x >> 31); }
  static CURVESUM_INLINE bool AllAre(Column x, uint32_t value) { return x == value; }
  static CURVESUM_INLINE bool AllAreAtMost(Column x, uint32_t value) { return x <= value; }
  static CURVESUM_INLINE uint32_t Largest(Column x) { return x; }

  template <int kWords, class PieceOf>
  static CURVESUM_INLINE void LoadBlock(PieceOf piece, Column* block) {
    const auto [data, size] = piece(0);
    CURVESUM_UNROLL
    for (int i = 0; i < kWords; ++i) block[i] = 0;
    if (size > 0) __builtin_memcpy(block, data, size);
  }

  static CURVESUM_INLINE void StoreWords(Column low, Column high, uint64_t* out, size_t /*stride*/,
                                         size_t /*packs*/) {
    *out = uint64_t{high} << 32 | low;
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_
