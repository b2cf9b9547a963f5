// What a back end exports for points. A pack of points is a pack of x and then a pack of y, with
// (0, 0) for the identity. Coordinates need not be canonical unless that is said.

#ifndef CURVESUM_CURVE_INTERNAL_KERNELS_H_
#define CURVESUM_CURVE_INTERNAL_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "curvesum/field/internal/kernels.h"
#include "curvesum/invert/internal/kernels.h"

namespace curvesum::internal {

// A curve as run-time data, so that the curves over one field share its code.
struct CurveConstants {
  Words a, b, sqrt_b;
  // For the map; both lie in the base field.
  Words inverse_d;  // 1 / (1 + z + z^2)
  Words t_scale;    // sqrt(b) (1 + z + z^2) / (z + z^2)
  bool trace_a;
  int cofactor;
  // These suit the back end and width of the kernels.
  const Program* inversion;
  const void* half_trace;
};

// A canonical point of the subgroup, and what `compress` would leave in its y.
struct MappedPoint {
  Words x, y, compressed_y;
};

enum class Verdict : uint8_t { kValid, kOffCurve, kOutsideSubgroup };

// All that take `packs` require 0 < packs * lanes <= kMaxBatch, and share one inversion.
// `scratch` has the DivisionScratchWords of all their packs, over the base field.
struct CurveKernels {
  // Maps field elements to points, in constant time. Each pack of `uniform` is `uniform_words`
  // words of expanded bytes, in which the element starts at byte 0. With two pieces, the element
  // after it is mapped too, to `packs` more packs of points, which count toward kMaxBatch.
  void (*map)(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
              size_t pieces, size_t packs, uint64_t* points, uint64_t* scratch);

  // As `map` with one piece, for public elements and an even number of packs, but it adds the
  // second half of the points to the first if no pair shares its x. Returns how many packs that
  // leaves. Null where it would save nothing.
  size_t (*map_in_pairs)(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
                         size_t packs, uint64_t* points, uint64_t* scratch);

  // For one message: `map`, the sum of its pieces and the product with the cofactor. `out` starts
  // as zeros. Null unless the width is kSingle.
  void (*map_one)(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
                  size_t pieces, MappedPoint& out);

  // sums += terms, for any points of the curve. `terms` may be `sums`. Without `constant_time`, the
  // packs in which no special case arises take a shorter path.
  void (*add)(const CurveConstants& curve, uint64_t* sums, const uint64_t* terms, size_t packs,
              bool constant_time, uint64_t* scratch);

  // Makes the coordinates canonical.
  void (*canonicalize)(uint64_t* points, size_t packs);

  // Replaces y by what the point's bytes hold: y/x, of which they need bit 0, or w on gls254. The
  // identity stays (0, 0). Constant-time, and the results are canonical.
  void (*compress)(const CurveConstants& curve, uint64_t* points, size_t packs, uint64_t* scratch);

  // Undoes `compress`, from x and bit 0 of y, or from w alone. Writes a Verdict for each lane. On a
  // SEC curve, x = 0 gives the identity.
  void (*decompress)(const CurveConstants& curve, uint64_t* points, size_t packs,
                     uint64_t* verdicts, uint64_t* scratch);
  // Fills packs from `pool`, in which each point is the words of x and then of y.
  void (*gather)(const uint64_t* pool, const uint32_t* indices, size_t packs, uint64_t* points);
  // The reverse, in order.
  void (*unpack)(const uint64_t* points, size_t packs, uint64_t* pool);
  // Checks one public point other than the identity. Null unless the width is kSingle.
  Verdict (*check)(const CurveConstants& curve, const uint64_t* point);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_KERNELS_H_
