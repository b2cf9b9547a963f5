// The x86 intrinsics, real or emulated, and the primitive that all x86 back ends share.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_X86_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_X86_H_

#if defined(CURVESUM_SIMDE)
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx2.h>
#include <simde/x86/avx512/mov_mask.h>
#include <simde/x86/clmul.h>
#include <simde/x86/gfni.h>
#else
#include <immintrin.h>
#endif

#include "curvesum/field/internal/vector.h"

#if defined(CURVESUM_SIMDE)
#define CURVESUM_INTRINSIC CURVESUM_NOINLINE
#else
#define CURVESUM_INTRINSIC CURVESUM_INLINE
#endif

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

CURVESUM_INLINE __m128i Raw(Vector128 v) { return __builtin_bit_cast(__m128i, v); }
CURVESUM_INLINE __m256i Raw(Vector256 v) { return __builtin_bit_cast(__m256i, v); }
CURVESUM_INLINE __m512i Raw(Vector512 v) { return __builtin_bit_cast(__m512i, v); }

struct X86 {
  template <int kOdd>
  static CURVESUM_INTRINSIC Vector128 Clmul(Vector128 a, Vector128 b) {
    return As<uint64_t>(_mm_clmulepi64_si128(Raw(a), Raw(b), 0x11 * kOdd));
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_X86_H_
