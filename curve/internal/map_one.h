// The end of hashing one message to the curve, in constant time.
//
// A batch shares each inversion, and so keeps its points affine. One message would pay in full for
// those of the sum, of each doubling and of the encoding. But the map finds s = y/x, so it has
// lambda = x + s for nothing. In lambda coordinates all of that work takes one inversion.
//
// They cannot hold the point of order 2, for which x = 0. It gets Z = 0, like the identity, and
// that is right because a doubling always follows.

#ifndef CURVESUM_CURVE_INTERNAL_MAP_ONE_H_
#define CURVESUM_CURVE_INTERNAL_MAP_ONE_H_

#include "curvesum/curve/internal/compression.h"
#include "curvesum/curve/internal/lambda.h"
#include "curvesum/curve/internal/map.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class F>
CURVESUM_INLINE Projective<F> Select(typename F::Word mask, const Projective<F>& p,
                                     const Projective<F>& q) {
  return {Select(mask, p.x, q.x), Select(mask, p.l, q.l), Select(mask, p.z, q.z)};
}

// CurveKernels::map_one.
template <class F>
void MapOne(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
            size_t pieces, MappedPoint& out) {
  alignas(64) uint64_t points[2 * Affine<F>::kStride];
  alignas(64) uint64_t scratch[DivisionScratchWords(2, F::Base::kDegree, 1)];
  const Mapper<F> mapper = {curve, uniform, uniform_words, 1, pieces, points};
  Mapper<F>::ChooseX(mapper, scratch);
  Projective<F> terms[2] = {};
  mapper.template SolveForS<2>(
      [&](size_t i, const F& x, const F& /*t*/, const F& s) CURVESUM_LAMBDA {
        terms[i] = {x, x + s, mapper.CMayBeZero() ? Keep(~IsZero(x), F::One()) : F::One()};
      });

  const auto& [p, q] = terms;
  Projective<F> sum = p;
  if (pieces == 2) {
    sum = Select(IsZero(p.x + q.x) & IsZero(p.l + q.l), Twice(curve, p, /*affine=*/true),
                 IncompleteSum(p, q, AffineTerms::kBoth));
    if (mapper.CMayBeZero()) sum = Select(IsZero(p.z), q, Select(IsZero(q.z), p, sum));
  }
  for (int done = 1; done < curve.cofactor; done *= 2) sum = Twice(curve, sum);

  const F inverse = TimesConjugate(sum.z, RunProgram(*curve.inversion, Norm(sum.z)));
  const F x = Product(sum.x, inverse);
  const F s = Product(sum.l + sum.x, inverse);
  Canonical(x).StoreForCaller(out.x.word);
  Canonical(Product(x, s)).StoreForCaller(out.y.word);
  Canonical(CompressedY(curve, x, s)).StoreForCaller(out.compressed_y.word);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_MAP_ONE_H_
