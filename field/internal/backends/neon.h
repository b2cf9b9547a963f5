// The back end for 64-bit Arm with PMULL. pack.h says what each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_NEON_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_NEON_H_

#include <arm_neon.h>

#include "curvesum/field/internal/map_form.h"
#include "curvesum/field/internal/vector.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa {
  using Native = Vector128;
  static constexpr int kMultiplierBytes = 16;
  static constexpr MapForm kArrayForm = MapForm::kNibbles;
  static constexpr bool kSquaresWithoutMultiplier = false;

  template <int kOdd>
  static CURVESUM_INLINE Native Clmul(Native a, Native b) {
    const auto x = __builtin_bit_cast(poly64x2_t, a);
    const auto y = __builtin_bit_cast(poly64x2_t, b);
    if constexpr (kOdd == 1) {
      return As<uint64_t>(vmull_high_p64(x, y));
    } else {
      return As<uint64_t>(vmull_p64(vgetq_lane_p64(x, 0), vgetq_lane_p64(y, 0)));
    }
  }

  static CURVESUM_INLINE Native LookUpNibbles(const void* table, Native nibbles) {
    return As<uint64_t>(
        vqtbl1q_u8(LoadUnaligned<uint8x16_t>(table), __builtin_bit_cast(uint8x16_t, nibbles)));
  }

  // Each byte whose top bit is set keeps its own bit of the result, and each half is summed.
  static CURVESUM_INLINE uint64_t TopBits(Native v) {
    const auto bits =
        __builtin_bit_cast(uint8x16_t, As<uint64_t>(As<int8_t>(v) >> 7) & 0x8040201008040201);
    return vaddv_u8(vget_low_u8(bits)) | uint64_t{vaddv_u8(vget_high_u8(bits))} << 8;
  }

  static CURVESUM_INLINE Native LoadPrefix(const char* from, size_t size) {
    return LoadPrefixByCopy<Native>(from, size);
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_NEON_H_
