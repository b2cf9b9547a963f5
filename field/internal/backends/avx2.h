// The back ends for AVX2: `avx2` with VPCLMULQDQ, and `avx2-pclmul` without it. pack.h says what
// each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_

#include "curvesum/field/internal/backends/x86.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa : X86 {
  using Native = Vector256;
  static constexpr MapForm kArrayForm = MapForm::kNibbles;
  static constexpr bool kSquaresWithoutMultiplier = false;

  using X86::Clmul;
  template <int kOdd>
  static CURVESUM_INTRINSIC Native Clmul(Native a, Native b) {
#if defined(__VPCLMULQDQ__) || defined(CURVESUM_SIMDE)
    return As<uint64_t>(_mm256_clmulepi64_epi128(Raw(a), Raw(b), 0x11 * kOdd));
#else
    const Vector128 low =
        Clmul<kOdd>(__builtin_shufflevector(a, a, 0, 1), __builtin_shufflevector(b, b, 0, 1));
    const Vector128 high =
        Clmul<kOdd>(__builtin_shufflevector(a, a, 2, 3), __builtin_shufflevector(b, b, 2, 3));
    return __builtin_shufflevector(low, high, 0, 1, 2, 3);
#endif
  }

  static CURVESUM_INTRINSIC Native LookUpNibbles(const void* table, Native nibbles) {
    const __m256i both = _mm256_broadcastsi128_si256(Raw(LoadUnaligned<Vector128>(table)));
    return As<uint64_t>(_mm256_shuffle_epi8(both, Raw(nibbles)));
  }

  static CURVESUM_INTRINSIC uint64_t TopBits(Native v) {
    return static_cast<uint32_t>(_mm256_movemask_epi8(Raw(v)));
  }

  // AVX2 masks loads only by groups of four bytes, so the last few come from a load that ends with
  // them. Copying instead would cost a branch on the size, which mixed lengths mispredict.
  static CURVESUM_INTRINSIC Native LoadPrefix(const char* from, size_t size) {
    if (size >= sizeof(Native)) return LoadUnaligned<Native>(from);
    if (size < 4) {
      if (size == 0) return Native{};
      const auto byte = [&](size_t i) CURVESUM_LAMBDA {
        return uint64_t{static_cast<uint8_t>(from[i])} << 8 * i;
      };
      return Native{byte(0) | byte(size / 2) | byte(size - 1)};
    }
    const Vector<int32_t, 32> group = {0, 1, 2, 3, 4, 5, 6, 7};
    const auto whole = static_cast<int32_t>(size / 4);
    const __m256i head = _mm256_maskload_epi32(reinterpret_cast<const int32_t*>(from),
                                               Raw(As<uint64_t>(group < whole)));
    const auto tail = static_cast<int32_t>(uint64_t{LoadUnaligned<uint32_t>(from + size - 4)} >>
                                           (32 - size % 4 * 8));
    return As<uint64_t>(head) | As<uint64_t>((group == whole) & tail);
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_
