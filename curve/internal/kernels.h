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

enum class Verdict : uint8_t { kValid, kOffCurve, kOutsideSubgroup };

// All that take `packs` require 0 < packs * lanes <= kMaxBatch, and share one inversion.
struct CurveKernels {
  // Maps field elements to points, in constant time. Each pack of `uniform` is `uniform_words`
  // words of expanded bytes, in which the element starts at byte 0. With two pieces, the element
  // after it is mapped too, to `packs` more packs of points, which count toward kMaxBatch.
  void (*map)(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
              size_t pieces, size_t packs, uint64_t* points);

  // sums += terms, for any points of the curve. `terms` may be `sums`. Without `constant_time`, the
  // packs in which no special case arises take a shorter path.
  void (*add)(const CurveConstants& curve, uint64_t* sums, const uint64_t* terms, size_t packs,
              bool constant_time);

  // Makes the coordinates canonical.
  void (*canonicalize)(uint64_t* points, size_t packs);

  // Replaces y by what the point's bytes hold: y/x, of which they need bit 0, or w on gls254. The
  // identity stays (0, 0). Constant-time, and the results are canonical.
  void (*compress)(const CurveConstants& curve, uint64_t* points, size_t packs);

  // The rest take one point, which is public, and are null unless the width is kSingle.

  // Undoes `compress` for any point but the identity, from x and bit 0 of y, or from w alone.
  // `square_root` is the matrix of that map, which only gls254 needs.
  Verdict (*decompress)(const CurveConstants& curve, const void* square_root, uint64_t* point);
  // Checks a point other than the identity.
  Verdict (*check)(const CurveConstants& curve, const uint64_t* point);
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_KERNELS_H_
