// Applies a GF(2)-linear map of GF(2^m), such as a multi-squaring or the half-trace, from one of
// the forms in map_form.h. Results are canonical.

#ifndef CURVESUM_FIELD_INTERNAL_APPLY_MAP_H_
#define CURVESUM_FIELD_INTERNAL_APPLY_MAP_H_

#include "curvesum/field/internal/gf2m.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// The matrices that ApplyToPack and ApplyToGroup take.
template <class P>
inline constexpr MapForm kArrayForm = P::kLanes == 1 ? MapForm::kRows : P::Isa::kArrayForm;
template <class P>
inline constexpr MapForm kPackForm =
    kArrayForm<P> == MapForm::kBlocks ? MapForm::kBlocks : MapForm::kRows;

// The matrices for the multi-squarings of an inversion.
template <class P>
inline constexpr MapForm kPowerForm =
    kHasQuarters<P> && P::Isa::kArrayForm == MapForm::kBlocks ? MapForm::kChunks : kPackForm<P>;

// A spelling of x that has no bits beyond those which a stored map covers.
template <class F>
CURVESUM_INLINE F MapInput(const F& x) {
  return MapInputBits(F::kDegree) == 64 * F::kWords ? x : Canonical(x);
}

// One lane only. Its time and the addresses that it reads depend on x. Unrolled, it is about a
// tenth faster and many times as long.
template <int kBits, bool kUnrolled = false, class F>
CURVESUM_INLINE F ApplyTable(const void* table, const F& x) {
  constexpr int kRowWords = TableRowWords(F::kDegree);
  constexpr int kNativeWords = sizeof(typename F::Pack::Isa::Native) / sizeof(uint64_t);
  constexpr int kPieceWords = kRowWords < kNativeWords ? kRowWords : kNativeWords;
  // The last two words or fewer are loaded apart, so as to touch no more cache lines.
  constexpr int kPieces = F::kWords / kPieceWords + (F::kWords % kPieceWords > 2);
  constexpr bool kHasTail = kPieces * kPieceWords < F::kWords;
  constexpr int kBlocks = (MapInputBits(F::kDegree) + kBits - 1) / kBits;
  constexpr int kPerRun = 64 / kBits;
  // Several sums, for a shorter chain of dependent additions.
  constexpr int kSums = kPieces <= 2 ? 4 : 2;
  using Piece = Vector<uint64_t, 8 * kPieceWords>;

  uint64_t in[F::kWords + 1] = {};
  MapInput(x).Store(in);
  Piece head[kSums][kPieces] = {};
  Vector128 tail[kSums] = {};
  const auto add_run = [&](size_t first, int count) CURVESUM_LAMBDA {
    const size_t at = first * kBits;
    const uint64_t bits = in[at / 64] >> at % 64 | in[at / 64 + 1] << 1 << (63 - at % 64);
    const uint64_t* rows = static_cast<const uint64_t*>(table) + (first << kBits) * kRowWords;
    CURVESUM_UNROLL
    for (int i = 0; i < kPerRun; ++i) {
      if (i >= count) continue;
      const size_t index = bits >> i * kBits & ((1 << kBits) - 1);
      const uint64_t* row =
          rows + (static_cast<size_t>(i) << kBits) * kRowWords + index * kRowWords;
      CURVESUM_UNROLL
      for (Piece& sum : head[i % kSums]) {
        sum = Opaque(sum ^ LoadUnaligned<Piece>(row));
        row += kPieceWords;
      }
      if (kHasTail) tail[i % kSums] = Opaque(tail[i % kSums] ^ LoadUnaligned<Vector128>(row));
    }
  };
  if constexpr (kUnrolled) {
    CURVESUM_UNROLL
    for (size_t run = 0; run < kBlocks / kPerRun; ++run) add_run(run * kPerRun, kPerRun);
  } else {
    for (size_t run = 0; run < kBlocks / kPerRun; ++run) add_run(run * kPerRun, kPerRun);
  }
  if (kBlocks % kPerRun != 0) add_run(kBlocks - kBlocks % kPerRun, kBlocks % kPerRun);

  CURVESUM_UNROLL
  for (int i = kSums - 1; i > 0; --i) {
    CURVESUM_UNROLL
    for (int k = 0; k < kPieces; ++k) head[i / 2][k] ^= head[i][k];
    tail[i / 2] ^= tail[i];
  }
  return F::Generate([&](int i) CURVESUM_LAMBDA {
    const int past = i - kPieces * kPieceWords;
    if (past >= 0) return Vector128{tail[0][past], tail[0][1]};
    const Piece piece = head[0][i / kPieceWords];
    return Vector128{piece[i % kPieceWords], piece[i % kPieceWords | 1]};
  });
}

// Requires IsTable(form).
template <class F>
CURVESUM_INLINE F ApplyTable(MapForm form, const void* table, const F& x) {
  switch (form) {
    case MapForm::kTable4:
      return ApplyTable<4>(table, x);
    case MapForm::kTable6:
      return ApplyTable<6>(table, x);
    case MapForm::kTable8:
      return ApplyTable<8>(table, x);
    case MapForm::kTable10:
      return ApplyTable<10>(table, x);
    default:
      return ApplyTable<12>(table, x);
  }
}

// The parity of each byte, as the bits of an integer.
template <class I>
CURVESUM_INLINE uint64_t Parities(typename I::Native bytes) {
  if constexpr (I::kArrayForm == MapForm::kBlocks) {
    return I::TopBits(I::MultiplyBlocks(typename I::Native{} + 0xff, bytes));
  } else {
    bytes ^= bytes << 4;
    bytes ^= bytes << 2;
    return I::TopBits(bytes ^ bytes << 1);
  }
}

// One element, in place, by kRows. Each output bit is the parity of a row masked by the input. A
// vector holds one byte of many rows, so every bit that is loaded does work, whereas a GFNI product
// would spend seven eighths of its effort on lanes that are empty.
template <int kM, class I>
CURVESUM_INLINE void ApplyRows(const void* matrix, uint64_t* element) {
  using Native = typename I::Native;
  constexpr int kN = WordsOf(kM);
  constexpr int kPerWord = 64 / sizeof(Native);
  // As many output words at a time as there are registers for.
  constexpr int kGroup = kN * kPerWord <= 14 ? kN : kN % 2 == 0 ? 2 : kN % 3 == 0 ? 3 : 1;

  uint8_t in[8 * kN];
  __builtin_memcpy(in, element, sizeof in);
  for (int first = 0; first < kN; first += kGroup) {
    Native sums[kGroup * kPerWord] = {};
    const char* rows = static_cast<const char*>(matrix) + 64 * first;
    for (int j = 0; j < BytesOf(kM); ++j, rows += 64 * kN) {
      const Native byte = As<uint64_t>(Vector<uint8_t, sizeof(Native)>{} + in[j]);
      CURVESUM_UNROLL
      for (int i = 0; i < kGroup * kPerWord; ++i) {
        sums[i] ^= byte & LoadUnaligned<Native>(rows + i * sizeof(Native));
      }
    }
    CURVESUM_UNROLL
    for (int w = 0; w < kGroup; ++w) {
      uint64_t word = 0;
      CURVESUM_UNROLL
      for (int i = 0; i < kPerWord; ++i)
        word |= Parities<I>(sums[w * kPerWord + i]) << i * sizeof(Native);
      element[first + w] = word;
    }
  }
}

constexpr int TransposedByteIndex(int i, int /*n*/) { return i % 8 * 8 + i / 8; }

// Eight elements by kBlocks. Byte j of all of them is gathered in a word, which is copied to every
// lane and there meets the block that leads to that lane's output byte.
template <class F>
CURVESUM_INLINE F ApplyBlocks(const void* matrix, const F& x) {
  using P = typename F::Pack;
  const auto transpose = [](const F& a) CURVESUM_LAMBDA {
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      return Shuffle<uint8_t, TransposedByteIndex>(a.word[i], a.word[i]);
    });
  };
  alignas(64) uint64_t in[F::kStride];
  transpose(MapInput(x)).Store(in);
  asm("" : "+m"(in));  // A broadcast from memory is free, and one from a register is a shuffle.
  const auto image_of_byte = [&](int j) CURVESUM_LAMBDA {
    const F blocks = F::Load(static_cast<const uint64_t*>(matrix) + j * F::kStride);
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      return P::Isa::MultiplyBlocks(blocks.word[i], P::Broadcast(in[j]));
    });
  };
  constexpr int kBytes = BytesOf(F::kDegree);
  F sum = kBytes % 2 == 0 ? F::Zero() : image_of_byte(kBytes - 1);
  for (int j = 0; j + 1 < kBytes; j += 2) sum = sum + image_of_byte(j) + image_of_byte(j + 1);
  return transpose(sum);
}

// Rotates the 7-bit address (vector, byte) of each byte in eight vectors, within each 128 bits.
// Four rotations put byte i of every word in vector i, and three more undo that.
template <int kTimes, class V>
CURVESUM_INLINE void RotateByteAddresses(V* v) {
  CURVESUM_UNROLL
  for (int round = 0; round < kTimes; ++round) {
    V next[8];
    CURVESUM_UNROLL
    for (int i = 0; i < 4; ++i) {
      next[2 * i] = Zip<uint8_t, 0>(v[i], v[i + 4]);
      next[2 * i + 1] = Zip<uint8_t, 1>(v[i], v[i + 4]);
    }
    CURVESUM_UNROLL
    for (int i = 0; i < 8; ++i) v[i] = next[i];
  }
}

// kNibbles works on eight packs. A vector takes the same nibble of every element, and a byte
// shuffle looks up its share of one output byte, in a register and so at no secret address.

// Calls take(j, vector) for each byte j of word w of the elements.
template <class F, class Take>
CURVESUM_INLINE void ForEachByteOfWord(const F* packs, int w, Take take) {
  typename F::Word v[8];
  CURVESUM_UNROLL
  for (int k = 0; k < 8; ++k) v[k] = packs[k].word[w];
  RotateByteAddresses<4>(v);
  CURVESUM_UNROLL
  for (int i = 0; i < 8; ++i) take(8 * w + i, v[i]);
}

template <class Word>
CURVESUM_INLINE void SplitNibbles(Word bytes, Word* low_and_high) {
  low_and_high[0] = bytes & 0x0f0f0f0f0f0f0f0f;
  low_and_high[1] = bytes >> 4 & 0x0f0f0f0f0f0f0f0f;
}

// Byte j of the elements becomes that of the images of their nibbles, plus addend(j).
template <int kNibbles, class F, class Addend>
CURVESUM_INLINE void SumNibbleImages(const void* matrix, const typename F::Word* nibbles,
                                     Addend addend, F* packs) {
  const char* table = static_cast<const char*>(matrix);
  for (int w = 0; w < F::kWords; ++w) {
    typename F::Word v[8];
    CURVESUM_UNROLL
    for (int o = 0; o < 8; ++o) v[o] = addend(8 * w + o);
    CURVESUM_KEEP_LOOP
    for (int j = 0; j < kNibbles; ++j) {
      CURVESUM_UNROLL
      for (int o = 0; o < 8; ++o, table += 16)
        v[o] ^= F::Pack::Isa::LookUpNibbles(table, nibbles[j]);
    }
    RotateByteAddresses<3>(v);
    CURVESUM_UNROLL
    for (int k = 0; k < 8; ++k) packs[k].word[w] = v[k];
  }
}

// Eight packs, in place, by kNibbles.
template <class F>
CURVESUM_NOINLINE void ApplyNibbles(const void* matrix, F* packs) {
  using Word = typename F::Word;
  Word nibbles[16 * F::kWords];
  for (int k = 0; k < 8; ++k) packs[k] = MapInput(packs[k]);
  for (int w = 0; w < F::kWords; ++w) {
    ForEachByteOfWord(packs, w,
                      [&](int j, Word v) CURVESUM_LAMBDA { SplitNibbles(v, nibbles + 2 * j); });
  }
  SumNibbleImages<2 * BytesOf(F::kDegree)>(
      matrix, nibbles, [](int /*j*/) CURVESUM_LAMBDA { return Word{}; }, packs);
}

// Takes a matrix in kPackForm. Constant-time.
template <class F>
CURVESUM_INLINE F ApplyToPack(const void* matrix, const F& x) {
  using P = typename F::Pack;
  if constexpr (kPackForm<P> == MapForm::kBlocks) {
    return ApplyBlocks(matrix, x);
  } else {
    uint64_t pack[F::kStride];
    MapInput(x).Store(pack);
    for (int lane = 0; lane < P::kLanes; ++lane) {
      uint64_t element[F::kWords];
      for (int i = 0; i < F::kWords; ++i) element[i] = pack[i * P::kLanes + lane];
      ApplyRows<F::kDegree, typename P::Isa>(matrix, element);
      for (int i = 0; i < F::kWords; ++i) pack[i * P::kLanes + lane] = element[i];
    }
    return F::Load(pack);
  }
}

// The packs that ApplyToGroup takes: what byte shuffles need, or enough to hide GFNI's latency.
template <class F>
inline constexpr size_t kGroupSize =
    kArrayForm<typename F::Pack> == MapForm::kNibbles                          ? 8
    : kArrayForm<typename F::Pack> == MapForm::kBlocks && F::Base::kWords == 2 ? 2
                                                                               : 1;

// Takes a matrix in kArrayForm, and maps kGroupSize packs in place. Constant-time.
template <class F>
CURVESUM_INLINE void ApplyToGroup(const void* matrix, F* group) {
  if constexpr (kArrayForm<typename F::Pack> == MapForm::kNibbles) {
    ApplyNibbles(matrix, group);
  } else if constexpr (kGroupSize<F> == 1) {
    *group = F::template Outlined<ApplyToPack<F>>(matrix, *group);
  } else {
    CURVESUM_UNROLL
    for (size_t i = 0; i < kGroupSize<F>; ++i) group[i] = ApplyToPack(matrix, group[i]);
  }
}

// For packs 0 to count - 1, a group at a time: collects load(i), calls transform(group), and hands
// the results to store(i, result). The last group is filled up with copies, which are dropped.
template <class F, size_t kSize = kGroupSize<F>, class Load, class Transform, class Store>
CURVESUM_INLINE void ForEachGroup(size_t count, Load load, Transform transform, Store store) {
  for (size_t first = 0; first < count; first += kSize) {
    F group[kSize];
    for (size_t i = 0; i < kSize; ++i) group[i] = load(first + i < count ? first + i : first);
    transform(group);
    for (size_t i = 0; i < kSize; ++i) {
      if (first + i < count) store(first + i, group[i]);
    }
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_APPLY_MAP_H_
