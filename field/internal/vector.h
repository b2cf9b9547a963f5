// Vector types and shuffles, in the compiler's own vector language, which serves every back end.
//
// This and the other kernel headers are compiled once per back end, into the namespace that
// CURVESUM_KERNEL_NAMESPACE names. They must not instantiate code from outside that namespace: the
// linker could keep a copy that was compiled for a newer CPU. tests/field checks that they do not.

#ifndef CURVESUM_FIELD_INTERNAL_VECTOR_H_
#define CURVESUM_FIELD_INTERNAL_VECTOR_H_

#include <cstddef>
#include <cstdint>
#include <utility>

// Emulation and sanitizers are for tests, where a quick build counts for more than a quick program.
#if defined(CURVESUM_SIMDE) || defined(CURVESUM_QUICK_BUILD)
#define CURVESUM_INLINE inline
#define CURVESUM_LAMBDA
#define CURVESUM_UNROLL
#else
#define CURVESUM_INLINE inline __attribute__((always_inline))
#define CURVESUM_LAMBDA __attribute__((always_inline))
#if defined(__clang__)
#define CURVESUM_UNROLL _Pragma("clang loop unroll(full)")
#else
#define CURVESUM_UNROLL _Pragma("GCC unroll 64")
#endif
#endif
#define CURVESUM_KEEP_LOOP _Pragma("GCC unroll 1")
#define CURVESUM_NOINLINE __attribute__((noinline))

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class T, int kBytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));  // NOLINT(modernize-use-using)
};
template <class T, int kBytes>
using Vector = typename VectorOf<T, kBytes>::Type;

using Vector128 = Vector<uint64_t, 16>;
using Vector256 = Vector<uint64_t, 32>;
using Vector512 = Vector<uint64_t, 64>;

// The same bits as a vector of T.
template <class T, class V>
CURVESUM_INLINE Vector<T, sizeof(V)> As(V v) {
  return __builtin_bit_cast(Vector<T, sizeof(V)>, v);
}

template <class V>
CURVESUM_INLINE V LoadUnaligned(const void* from) {
  V v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}

template <class V>
CURVESUM_INLINE void StoreUnaligned(void* to, V v) {
  __builtin_memcpy(to, &v, sizeof v);
}

template <class T, auto kIndex, class V, int... kI>
CURVESUM_INLINE V ShuffleWith(V a, V b, std::integer_sequence<int, kI...>) {
  return __builtin_bit_cast(
      V, __builtin_shufflevector(As<T>(a), As<T>(b), kIndex(kI, int{sizeof...(kI)})...));
}

// Item i of the result is item kIndex(i, n) of a followed by b, each seen as n items of type T.
template <class T, auto kIndex, class V>
CURVESUM_INLINE V Shuffle(V a, V b) {
  return ShuffleWith<T, kIndex>(a, b, std::make_integer_sequence<int, sizeof(V) / sizeof(T)>());
}

template <int kGroup, int kHalf>
constexpr int ZipIndex(int i, int n) {
  return i / kGroup * kGroup + kHalf * kGroup / 2 + i % kGroup / 2 + i % 2 * n;
}

// Alternates the items of a and b, taken from the low (0) or high (1) half of each kSpan bytes.
template <class T, int kHalf, int kSpan = 16, class V>
CURVESUM_INLINE V Zip(V a, V b) {
  return Shuffle<T, ZipIndex<kSpan / sizeof(T), kHalf>>(a, b);
}

template <int kStep, int kHalf>
constexpr int ExchangedIndex(int i, int n) {
  return (i & ~kStep) + kHalf * kStep + ((i & kStep) != 0 ? n : 0);
}

// Exchanges word j of rows[i] with word i of rows[j], for as many rows as a vector has words.
template <class V, int kStep = 1>
CURVESUM_INLINE void TransposeWords(V* rows) {
  constexpr int kWords = sizeof(V) / sizeof(uint64_t);
  if constexpr (kStep < kWords) {
    CURVESUM_UNROLL
    for (int i = 0; i < kWords; ++i) {
      if ((i & kStep) != 0) continue;
      const V first = rows[i];
      rows[i] = Shuffle<uint64_t, ExchangedIndex<kStep, 0>>(first, rows[i + kStep]);
      rows[i + kStep] = Shuffle<uint64_t, ExchangedIndex<kStep, 1>>(first, rows[i + kStep]);
    }
    TransposeWords<V, 2 * kStep>(rows);
  }
}

constexpr int ReversedByteIndex(int i, int /*n*/) { return i ^ 7; }

// Reverses the bytes of each word.
template <class V>
CURVESUM_INLINE V ReverseBytes(V v) {
  return Shuffle<uint8_t, ReversedByteIndex>(v, v);
}

// The two words of a carry-less product, in each lane.
template <class V>
struct WordPair {
  V low, high;
};

// The first `size` bytes at `from`, or as many as fit, and then zeros. Reads no others.
template <class V>
CURVESUM_INLINE V LoadPrefixByCopy(const char* from, size_t size) {
  if (size >= sizeof(V)) return LoadUnaligned<V>(from);
  V v = {};
  if (size > 0) __builtin_memcpy(&v, from, size);
  return v;
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_VECTOR_H_
