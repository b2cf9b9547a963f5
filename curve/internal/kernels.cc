#include "curvesum/curve/internal/kernels.h"

#include "curvesum/curve/internal/affine.h"
#include "curvesum/curve/internal/compression.h"
#include "curvesum/curve/internal/map.h"
#include "curvesum/curve/internal/map_in_pairs.h"
#include "curvesum/curve/internal/map_one.h"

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

  // Copies the words of a pack of points, from or to the points at apart(lane).
  // Whole squares of words go by transposition.
  template <bool kToPack, class Apart, class Word>
  static CURVESUM_INLINE void Rearrange(Apart apart, Word* pack) {
    constexpr int kWords = 2 * F::kWords;
    constexpr int kInSquares = P::kLanes == 1 ? 0 : kWords - kWords % P::kLanes;
    CURVESUM_UNROLL
    for (int w = 0; w < kInSquares; w += P::kLanes) {
      typename P::Word rows[P::kLanes];
      CURVESUM_UNROLL
      for (int i = 0; i < P::kLanes; ++i)
        rows[i] = P::Load(kToPack ? apart(i) + w : pack + (w + i) * P::kLanes);
      if constexpr (P::kLanes > 1) TransposeWords(rows);
      CURVESUM_UNROLL
      for (int i = 0; i < P::kLanes; ++i) {
        if constexpr (kToPack) {
          P::Store(pack + (w + i) * P::kLanes, rows[i]);
        } else {
          P::Store(apart(i) + w, rows[i]);
        }
      }
    }
    for (int lane = 0; lane < P::kLanes; ++lane) {
      for (int w = kInSquares; w < kWords; ++w) {
        if constexpr (kToPack) {
          pack[w * P::kLanes + lane] = apart(lane)[w];
        } else {
          apart(lane)[w] = pack[w * P::kLanes + lane];
        }
      }
    }
  }

  static void Gather(const uint64_t* pool, const uint32_t* indices, size_t packs,
                     uint64_t* points) {
    for (size_t i = 0; i < packs; ++i, indices += P::kLanes, points += Affine<F>::kStride)
      Rearrange<true>([&](int lane)
                          CURVESUM_LAMBDA { return pool + size_t{indices[lane]} * 2 * F::kWords; },
                      points);
  }

  static void Unpack(const uint64_t* points, size_t packs, uint64_t* pool) {
    for (size_t at = 0; at < packs * Affine<F>::kStride; at += Affine<F>::kStride)
      Rearrange<false>([&](size_t lane)
                           CURVESUM_LAMBDA { return pool + at + lane * 2 * F::kWords; },
                       points + at);
  }

  static constexpr CurveKernels kTable = [] {
    CurveKernels table = {};
    table.map = MapToCurve<F>;
    if constexpr (kM == 127 && P::kLanes > 1) table.map_in_pairs = MapInPairs<F>;
    if constexpr (P::kLanes == 1) table.map_one = MapOne<F>;
    table.add = AddPoints<F>;
    table.canonicalize = Canonicalize;
    table.compress = CompressPoints<F>;
    table.decompress = DecompressPoints<F>;
    table.gather = Gather;
    table.unpack = Unpack;
    if constexpr (P::kLanes == 1) table.check = CheckPoint<F>;
    return table;
  }();
};

}  // namespace

extern constinit const PerField<CurveKernels> kCurveKernels = TablesPerField<CurveKernels, Make>();

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
