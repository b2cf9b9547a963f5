// How the words of BLAKE3 states get into lanes and out of them. A `Column` holds the same 32-bit
// word of kCount states.

#ifndef CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_
#define CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_

#include "curvesum/field/internal/pack.h"
#include "curvesum/hash/internal/kernels.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// The lanes of a column, one at a time. Loads are cheaper than extractions from a register.
template <class Column>
class InMemory {
 public:
  CURVESUM_INLINE explicit InMemory(Column column) {
    StoreUnaligned(lanes_, column);
    if (sizeof(Column) > sizeof(uint32_t)) asm("" : "+m"(lanes_));
  }
  CURVESUM_INLINE size_t operator[](size_t lane) const { return lanes_[lane]; }

 private:
  uint32_t lanes_[sizeof(Column) / sizeof(uint32_t)];
};

// A block of each of two packs of messages.
struct VectorColumns {
  using Native = Isa::Native;
  using Column = Vector<uint32_t, sizeof(Native)>;
  static constexpr int kCount = sizeof(Native) / sizeof(uint32_t);
  static constexpr int kPackLanes = Lanes::kLanes;

  // The input that a lane works on. In this order no output word leaves its 128 bits.
  static constexpr size_t InputOf(size_t lane) {
    return lane / 2 % 2 * kPackLanes + lane / 4 * 2 + lane % 2;
  }

  // Keeps the compiler from rearranging the operations on either side. It would add the message
  // word last, which lengthens the chain, and rotate both operands of an exclusive or.
  static CURVESUM_INLINE Column Settled(Column x) {
#if defined(CURVESUM_SIMDE) || defined(CURVESUM_QUICK_BUILD)
    return x;
#else
    return Opaque(x);
#endif
  }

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

  // Fills the first kWords columns of `block`. row(lane, offset) is a vector of that lane's bytes.
  template <int kWords, class Row>
  static CURVESUM_INLINE void LoadRows(Row row, Column* block) {
    CURVESUM_UNROLL
    for (int first = 0; first < kWords; first += kCount) {
      Column rows[kCount];
      CURVESUM_UNROLL
      for (int lane = 0; lane < kCount; ++lane) rows[lane] = As<uint32_t>(row(lane, 4 * first));
      Transpose(rows);
      CURVESUM_UNROLL
      for (int i = 0; i < kCount; ++i) {
        if (first + i < kWords) block[first + i] = rows[i];
      }
    }
  }

  // The kWords words at data(lane).
  template <int kWords, class I = Isa, class Data>
  static CURVESUM_INLINE void LoadWhole(Data data, Column* block) {
    LoadRows<kWords>(
        [&](size_t lane, size_t offset) CURVESUM_LAMBDA {
          if constexpr (kWords < kCount) {
            return I::LoadPrefix(data(lane), 4 * kWords);
          } else {
            return LoadUnaligned<Native>(data(lane) + offset);
          }
        },
        block);
  }

  // The last four bytes of an input, with zeros before its first.
  static CURVESUM_INLINE uint32_t LastWord(const char* data, size_t size) {
    if (__builtin_expect(size >= 4, 1)) return LoadUnaligned<uint32_t>(data + size - 4);
    if (size == 0) return 0;
    const auto byte = [&](size_t i) CURVESUM_LAMBDA {
      return uint32_t{static_cast<uint8_t>(data[i])} << 8 * (4 - size + i);
    };
    return byte(0) | byte(size / 2) | byte(size - 1);
  }

  // The last block of each input, which begins at `starts` and has `sizes` bytes.
  template <class I = Isa>
  static CURVESUM_INLINE void LoadLast(const std::string_view* inputs, Column starts, Column sizes,
                                       Column* block) {
    const InMemory<Column> start(starts);
    const auto data = [&](size_t lane)
                          CURVESUM_LAMBDA { return inputs[InputOf(lane)].data() + start[lane]; };
    if constexpr (requires { I::LoadMaskedWords; }) {
      // Whole words are masked, and the bytes after them come from a load that ends with the
      // input. A branch on the size would be mispredicted for mixed lengths.
      const auto words = As<int32_t>(sizes / 4);
      const InMemory<Column> count(sizes / 4);
      decltype(As<int32_t>(sizes)) place = {};
      Column last = {};
      CURVESUM_UNROLL
      for (int lane = 0; lane < kCount; ++lane) {
        place[lane] = lane;
        last[lane] = LastWord(inputs[InputOf(lane)].data(), inputs[InputOf(lane)].size());
      }
      LoadRows<16>(
          [&](size_t lane, size_t offset) CURVESUM_LAMBDA {
            const auto mask = place + static_cast<int>(offset / 4) < static_cast<int>(count[lane]);
            // As an integer, since the address may lie past the input.
            const uintptr_t from = reinterpret_cast<uintptr_t>(data(lane)) + offset;
            return I::LoadMaskedWords(reinterpret_cast<const void*>(from), As<uint64_t>(mask));
          },
          block);
      const Column rest = last >> 8 >> (24 - sizes % 4 * 8);
      CURVESUM_UNROLL
      for (int i = 0; i < 16; ++i) block[i] |= rest & As<uint32_t>(words == i);
    } else {
      const InMemory<Column> size(sizes);
      LoadRows<16>(
          [&](size_t lane, size_t offset) CURVESUM_LAMBDA {
            const size_t skipped = size[lane] < offset ? size[lane] : offset;
            return I::LoadPrefix(data(lane) + skipped, size[lane] - skipped);
          },
          block);
    }
  }

  // Writes the 64-bit words that two columns make up to the first `packs` packs, `stride` apart.
  static CURVESUM_INLINE void StoreWords(Column low, Column high, uint64_t* out, size_t stride,
                                         size_t packs) {
    StoreUnaligned(out, Zip<uint32_t, 0>(low, high));
    if (packs > 1) StoreUnaligned(out + stride, Zip<uint32_t, 1>(low, high));
  }
};

// Twice as many, where there are registers for two states. One state has four chains of dependent
// operations, too few for a CPU on which each takes two cycles.
struct PairedColumns {
  using Half = VectorColumns;
  using Column = Vector<uint32_t, 2 * sizeof(Half::Column)>;
  static constexpr int kCount = 2 * Half::kCount;
  static constexpr int kPackLanes = Half::kPackLanes;

  struct Halves {
    Half::Column low, high;
  };
  static CURVESUM_INLINE Halves Split(Column x) { return __builtin_bit_cast(Halves, x); }
  static CURVESUM_INLINE Column Join(Half::Column low, Half::Column high) {
    return __builtin_bit_cast(Column, Halves{low, high});
  }

  static constexpr size_t InputOf(size_t lane) {
    return lane / Half::kCount * Half::kCount + Half::InputOf(lane % Half::kCount);
  }

  template <auto kFunction>
  static CURVESUM_INLINE Column OnEach(Column x) {
    return Join(kFunction(Split(x).low), kFunction(Split(x).high));
  }
  static CURVESUM_INLINE Column Settled(Column x) { return OnEach<Half::Settled>(x); }
  static CURVESUM_INLINE Column MaskOfZero(Column x) { return OnEach<Half::MaskOfZero>(x); }
  static CURVESUM_INLINE Column MaskOfNegative(Column x) { return OnEach<Half::MaskOfNegative>(x); }

  static CURVESUM_INLINE bool AllAre(Column x, uint32_t value) {
    return Half::AllAre(Split(x).low, value) && Half::AllAre(Split(x).high, value);
  }
  static CURVESUM_INLINE bool AllAreAtMost(Column x, uint32_t value) {
    return Half::AllAreAtMost(Split(x).low, value) && Half::AllAreAtMost(Split(x).high, value);
  }
  static CURVESUM_INLINE uint32_t Largest(Column x) {
    const auto [low, high] = Split(x);
    return Half::Largest(low > high ? low : high);
  }

  template <int kWords, class Data>
  static CURVESUM_INLINE void LoadWhole(Data data, Column* block) {
    Half::Column low[kWords];
    Half::Column high[kWords];
    Half::LoadWhole<kWords>(data, low);
    Half::LoadWhole<kWords>([&](size_t lane) CURVESUM_LAMBDA { return data(Half::kCount + lane); },
                            high);
    CURVESUM_UNROLL
    for (int i = 0; i < kWords; ++i) block[i] = Join(low[i], high[i]);
  }

  static CURVESUM_INLINE void LoadLast(const std::string_view* inputs, Column starts, Column sizes,
                                       Column* block) {
    Half::Column low[16];
    Half::Column high[16];
    Half::LoadLast(inputs, Split(starts).low, Split(sizes).low, low);
    Half::LoadLast(inputs + Half::kCount, Split(starts).high, Split(sizes).high, high);
    CURVESUM_UNROLL
    for (int i = 0; i < 16; ++i) block[i] = Join(low[i], high[i]);
  }

  // Requires all four packs.
  static CURVESUM_INLINE void StoreWords(Column low, Column high, uint64_t* out, size_t stride,
                                         size_t /*packs*/) {
    Half::StoreWords(Split(low).low, Split(high).low, out, stride, 2);
    Half::StoreWords(Split(low).high, Split(high).high, out + 2 * stride, stride, 2);
  }
};

// One message, in ordinary registers.
struct ScalarColumns {
  using Column = uint32_t;
  static constexpr int kCount = 1;
  static constexpr int kPackLanes = 1;

  static constexpr size_t InputOf(size_t lane) { return lane; }
  static CURVESUM_INLINE Column Settled(Column x) { return x; }
  static CURVESUM_INLINE Column MaskOfZero(Column x) { return x == 0 ? ~0U : 0; }
  static CURVESUM_INLINE Column MaskOfNegative(Column x) { return 0 - (x >> 31); }
  static CURVESUM_INLINE bool AllAre(Column x, uint32_t value) { return x == value; }
  static CURVESUM_INLINE bool AllAreAtMost(Column x, uint32_t value) { return x <= value; }
  static CURVESUM_INLINE uint32_t Largest(Column x) { return x; }

  template <int kWords, class Data>
  static CURVESUM_INLINE void LoadWhole(Data data, Column* block) {
    __builtin_memcpy(block, data(0), kWords * sizeof(Column));
  }

  static CURVESUM_INLINE void LoadLast(const std::string_view* inputs, Column start, Column size,
                                       Column* block) {
    CURVESUM_UNROLL
    for (int i = 0; i < 16; ++i) block[i] = 0;
    if (size > 0) __builtin_memcpy(block, inputs->data() + start, size);
  }

  static CURVESUM_INLINE void StoreWords(Column low, Column high, uint64_t* out, size_t /*stride*/,
                                         size_t /*packs*/) {
    *out = uint64_t{high} << 32 | low;
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_HASH_INTERNAL_BLAKE3_LANES_H_
