#include "curvesum/curve/internal/kernels.h"

#include "curvesum/curve/internal/affine.h"
#include "curvesum/curve/internal/compression.h"
#include "curvesum/curve/internal/map.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

template <int kM, class P>
struct Make {
  using F = CurveField<kM, P>;

  static void Canonicalize(uint64_t* points, size_t packs) {
    for (size_t at = 0; at < packs * Affine<F>::kStride; at += F::kStride) {
      Canonical(F::Load(points + at)).Store(points + at);
    }
  }

  static constexpr CurveKernels kTable = [] {
    CurveKernels table = {};
    table.map = MapToCurve<F>;
    table.add = AddPoints<F>;
    table.canonicalize = Canonicalize;
    table.compress = CompressPoints<F>;
    if constexpr (P::kLanes == 1) {
      table.decompress = DecompressPoint<F>;
      table.check = CheckPoint<F>;
    }
    return table;
  }();
};

}  // namespace

extern constinit const PerField<CurveKernels> kCurveKernels = TablesPerField<CurveKernels, Make>();

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
