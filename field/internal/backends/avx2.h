// The back ends for AVX2: `avx2` with VPCLMULQDQ, and `avx2-pclmul` without it. pack.h says what
// each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_

#include "curvesum/field/internal/backends/x86.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa : X86 {
  using Native = Vector256;
#if defined(__VPCLMULQDQ__) || defined(CURVESUM_SIMDE)
  static constexpr int kMultiplierBytes = 32;
#else
  static constexpr int kMultiplierBytes = 16;
#endif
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

  static CURVESUM_INTRINSIC Native LoadMaskedWords(const void* from, Native mask) {
    return As<uint64_t>(_mm256_maskload_epi32(static_cast<const int32_t*>(from), Raw(mask)));
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_AVX2_H_
