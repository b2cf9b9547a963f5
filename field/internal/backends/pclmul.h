// The back end for SSE4.1 with PCLMULQDQ. pack.h says what each primitive does.

#ifndef CURVESUM_FIELD_INTERNAL_BACKENDS_PCLMUL_H_
#define CURVESUM_FIELD_INTERNAL_BACKENDS_PCLMUL_H_

#include "curvesum/field/internal/backends/x86.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct Isa : X86 {
  using Native = Vector128;
  static constexpr int kMultiplierBytes = 16;
  static constexpr MapForm kArrayForm = MapForm::kNibbles;
  static constexpr bool kSquaresWithoutMultiplier = false;

  static CURVESUM_INTRINSIC Native LookUpNibbles(const void* table, Native nibbles) {
    return As<uint64_t>(_mm_shuffle_epi8(Raw(LoadUnaligned<Native>(table)), Raw(nibbles)));
  }

  static CURVESUM_INTRINSIC uint64_t TopBits(Native v) {
    return static_cast<uint16_t>(_mm_movemask_epi8(Raw(v)));
  }

  static CURVESUM_INLINE Native LoadPrefix(const char* from, size_t size) {
    return LoadPrefixByCopy<Native>(from, size);
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_BACKENDS_PCLMUL_H_
