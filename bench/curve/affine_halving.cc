#include "curvesum/bench/curve/affine_halving.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace curvesum::bench {

using internal::LambdaAffine;
using internal::LambdaPoint;

LambdaPoint SumByAffineHalving(const internal::LambdaCurve& curve,
                               const internal::HalvingMethod& halving,
                               std::initializer_list<AffineHalvingTerm> terms) {
  struct Addition {
    int place;
    const LambdaAffine* point;
    bool negate;
  };
  std::vector<Addition> additions;
  for (const AffineHalvingTerm& term : terms) {
    if (term.multiples.empty()) continue;
    for (const internal::Digit& digit : halving.Recode(term.scalar, term.width))
      additions.push_back({digit.place, &term.multiples[digit.index()], digit.negative()});
  }
  std::ranges::sort(additions, std::greater(), &Addition::place);

  LambdaPoint sum;
  for (size_t i = 0; i < additions.size(); ++i) {
    curve.Add(sum, *additions[i].point, additions[i].negate);
    const int next = i + 1 < additions.size() ? additions[i + 1].place : 0;
    if (next == additions[i].place || curve.IsIdentity(sum)) continue;
    LambdaAffine affine = curve.Normalize({&sum, 1})[0];
    halving.Halve(affine, additions[i].place - next);
    sum = {affine.x, affine.lambda, {{1}}};
  }
  return sum;
}

}  // namespace curvesum::bench
