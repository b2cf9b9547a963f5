// The back end for AVX-512 with VPCLMULQDQ, GFNI and VBMI2. pack.h says what each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_AVX512_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_AVX512_H_

#include "curvesum/field/internal/backends/x86.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa : X86 {
  using Native = Vector512;
  static constexpr int kMultiplierBytes = 64;
  static constexpr MapForm kArrayForm = MapForm::kBlocks;
  static constexpr bool kSquaresWithoutMultiplier = true;

  using X86::Clmul;
  template <int kOdd>
  static CURVESUM_INTRINSIC Native Clmul(Native a, Native b) {
    return As<uint64_t>(_mm512_clmulepi64_epi128(Raw(a), Raw(b), 0x11 * kOdd));
  }

  static CURVESUM_INTRINSIC Native MultiplyBlocks(Native blocks, Native bytes) {
    return As<uint64_t>(_mm512_gf2p8affine_epi64_epi8(Raw(bytes), Raw(blocks), 0));
  }

  static CURVESUM_INTRINSIC Vector128 MultiplyBlocks(Vector128 blocks, Vector128 bytes) {
    return As<uint64_t>(_mm_gf2p8affine_epi64_epi8(Raw(bytes), Raw(blocks), 0));
  }

  // Four operations, where the multiplier takes up to eight.
  template <class V>
  static CURVESUM_INLINE WordPair<V> Spread(V a) {
    const V low_nibbles = MultiplyBlocks(V{} + 0x0100020004000800, a);
    const V high_nibbles = MultiplyBlocks(V{} + 0x1000200040008000, a);
    return {Zip<uint8_t, 0>(low_nibbles, high_nibbles), Zip<uint8_t, 1>(low_nibbles, high_nibbles)};
  }

  static CURVESUM_INTRINSIC uint64_t TopBits(Native v) { return _mm512_movepi8_mask(Raw(v)); }

#if !defined(CURVESUM_SIMDE)  // It lacks this instruction.
  static CURVESUM_INLINE Native PlacesOfBits(uint64_t mask) {
    const Native places = Native{0, 1, 2, 3, 4, 5, 6, 7} * 0x0808080808080808 + 0x0706050403020100;
    // Merging, since zeroing has a false dependency on some CPUs.
    return As<uint64_t>(_mm512_mask_compress_epi8(Raw(places), mask, Raw(places)));
  }
#endif

  static CURVESUM_INTRINSIC Native LoadPrefix(const char* from, size_t size) {
#if defined(CURVESUM_SIMDE)  // Its masked load reads the bytes that are masked off.
    return LoadPrefixByCopy<Native>(from, size);
#else
    if (__builtin_constant_p(size) && size == 32) {  // A plain load, which the compiler overlooks.
      return As<uint64_t>(_mm512_zextsi256_si512(Raw(LoadUnaligned<Vector256>(from))));
    }
    const uint64_t mask = _bzhi_u64(~uint64_t{0}, static_cast<unsigned>(size));
    return As<uint64_t>(_mm512_maskz_loadu_epi8(mask, from));
#endif
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_AVX512_H_
