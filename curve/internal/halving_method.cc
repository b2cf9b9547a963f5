#include "curvesum/curve/internal/halving_method.h"

#include <algorithm>

#include "curvesum/field/internal/linear_map.h"

namespace curvesum::internal {

HalvingMethod::HalvingMethod(const LambdaCurve& curve, MapForm form)
    : curve_(curve),
      scalars_(&ScalarRing::For(curve.prepared().spec())),
      scale_(scalars_->PowerOfTwo(scalars_->bits())) {
  CURVESUM_CHECK(curve.prepared().constants().trace_a);
  const Field& field = curve.prepared().base_field();
  constants_.sqrt_z = field.Square(Monomial(1), field.m() - 1);
  if (curve.prepared().spec().quadratic()) {
    constants_.half_trace = curve.prepared().constants().half_trace;
    return;
  }
  half_trace_ = LinearMap::HalfTrace(field).Store(form);
  constants_.half_trace = half_trace_.data();
  constants_.form = form;
  constants_.apply_table = FieldKernelsFor(field.backend(), field.m(), Width::kSingle).apply_table;
}

std::vector<Digit> HalvingMethod::Recode(const ScalarWords& k, int width) const {
  std::vector<Digit> digits = Naf(scalars_->Multiply(k, scale_), scalars_->bits(), width);
  std::ranges::reverse(digits);
  for (Digit& digit : digits) digit.place = static_cast<int16_t>(scalars_->bits() - digit.place);
  return digits;
}

LambdaPoint HalvingMethod::Sum(int width, std::initializer_list<Term> terms) const {
  CURVESUM_CHECK(width >= kMinNafWidth && width <= kMaxNafWidth);
  std::vector<LambdaPoint> sums(DigitCount(width));
  for (const Term& term : terms) {
    if (term.point.is_identity()) continue;
    const LambdaPoint lifted = curve_.Lift(term.point);
    LambdaAffine half = curve_.Normalize({&lifted, 1})[0];
    int place = 0;
    for (const Digit& digit : Recode(term.scalar, width)) {
      Halve(half, digit.place - place);
      place = digit.place;
      curve_.Add(sums[digit.index()], half, digit.negative());
    }
  }
  // With T_i the sum of S_i and all above it, the sum of (2i + 1) S_i is T_0 + 2 (T_1 + T_2 + ...).
  LambdaPoint total;
  for (size_t i = sums.size() - 1; i > 0; --i) {
    curve_.Add(total, sums[i]);
    curve_.Add(sums[i - 1], sums[i]);
  }
  curve_.Double(total, 1);
  curve_.Add(total, sums[0]);
  return total;
}

}  // namespace curvesum::internal
