// What a back end exports for field arithmetic, and the layout that all kernels share.
//
// Kernels work on packs of `lanes` elements. In memory a pack is word 0 of each of its elements,
// then word 1 of each, and so on, and an array is one pack after another. With one lane that is a
// plain array of elements. Arrays need no alignment, but run faster with that of a cache line.

#ifndef CURVESUM_FIELD_INTERNAL_KERNELS_H_
#define CURVESUM_FIELD_INTERNAL_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/fields.h"
#include "curvesum/field/internal/map_form.h"

namespace curvesum::internal {

// One lane has the least latency, and all the lanes of a vector have the most throughput.
enum class Width : uint8_t { kSingle, kLanes };

inline constexpr int kMaxLanes = 8;

// Where word 0 of item `index` lies in an array of packs. Its other words follow, `lanes` apart.
constexpr size_t PackedOffset(size_t index, size_t words, size_t lanes) {
  const size_t lane = index & (lanes - 1);
  return (index - lane) * words + lane;
}

// A back end's tables of functions. Those of a field that the build leaves out are null.
template <class Kernels>
struct PerField {
  Kernels tables[kFieldCount][2];

  const Kernels& For(int m, Width width) const {
    return tables[FieldIndex(m)][static_cast<int>(width)];
  }
};

using TwoWords = uint64_t __attribute__((vector_size(16)));

static_assert(kMaxWords <= 10);

// The words of a product that come back in registers. The usual convention of x86-64 returns one
// vector, and Clang has another that returns four. The tag keeps the linker from mixing the two.
#if defined(__x86_64__) && defined(__clang__)
#define CURVESUM_RETURNS_VECTORS __attribute__((swiftcall))
struct [[gnu::abi_tag("four")]] LowWords {
  static constexpr int kPairs = 4;
  TwoWords pair[kPairs];
};
#else
#define CURVESUM_RETURNS_VECTORS
struct LowWords {
  static constexpr int kPairs = 1;
  TwoWords pair[kPairs];
};
#endif

// Inputs may be any polynomials that fit the field's words, and outputs are fully reduced. An
// output may be one of the inputs. All but apply_table run in constant time.
struct FieldKernels {
  int lanes;
  // The matrices that suit an inversion, which squares one pack at a time, and whole arrays.
  MapForm power_form;
  MapForm array_form;

  void (*multiply)(const uint64_t* a, const uint64_t* b, uint64_t* out, size_t packs);
  // One product with the least latency, to which each trip through memory adds a fifth. Its factors
  // must be canonical. The words of a come in registers, and those of b up to b_rest[2]. It writes
  // the words that it does not return from out[LowWords::kPairs] on, and is the same for both
  // widths.
  LowWords(CURVESUM_RETURNS_VECTORS* multiply_one)(TwoWords a0, TwoWords a1, TwoWords a2,
                                                   TwoWords a3, TwoWords a4, TwoWords b0,
                                                   TwoWords b1, const TwoWords* b_rest,
                                                   TwoWords* out);
  // a * b + c^2, with one reduction.
  void (*multiply_add_square)(const uint64_t* a, const uint64_t* b, const uint64_t* c,
                              uint64_t* out, size_t packs);
  // Squares `times` times.
  void (*square)(const uint64_t* a, int times, uint64_t* out, size_t packs);
  // Writes one word per element: 0 or 1.
  void (*trace)(const uint64_t* a, uint64_t* out, size_t packs);
  // In place, with a matrix in array_form.
  void (*apply_matrix)(const void* matrix, uint64_t* a, size_t packs);
  // In place. Null unless the width is kSingle.
  void (*apply_table)(MapForm form, const void* table, uint64_t* a);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_FIELD_INTERNAL_KERNELS_H_
