#include "curvesum/curve/internal/vartime_multiply.h"

#include "curvesum/curve/internal/halving_method.h"
#include "curvesum/curve/internal/secret_multiply.h"
#include "curvesum/curve/internal/sum_of_products.h"
#include "curvesum/curve/internal/window_method.h"
#include "curvesum/field/internal/lazy.h"

namespace curvesum::internal {
namespace {

// The NAF width for a point that is used once, in radix tau or by halving.
constexpr int kWidth = 4;

// With a carry-less multiplier, a half-trace costs as much as the products that halving saves.
bool HalvingWins(const PreparedCurve& curve) {
  return curve.constants().trace_a && curve.base_field().backend() == Backend::portable;
}

// The methods of one curve on one back end.
class Methods {
 public:
  static const Methods& For(const PreparedCurve& curve) {
    static Lazy<Methods> all[kCurveCount][kBackendCount];
    return all[&curve.spec() - Curves().data()][static_cast<int>(curve.base_field().backend())].Get(
        [&] { return Methods(curve); });
  }

  const LambdaCurve& group() const { return group_; }
  bool halves() const { return radix_ == Radix::kTwo && HalvingWins(group_.prepared()); }

  // For a point that is used once.
  const WindowMethod& window() const {
    return window_.Get([&] {
      if (radix_ == Radix::kTwo) return WindowMethod(group_, {radix_, 5});
      // With GFNI, a matrix in lanes is faster than any table, so more folds are worthwhile.
      const Field& field = group_.prepared().base_field();
      const MapForm lanes = FieldKernelsFor(field.backend(), field.m(), Width::kLanes).array_form;
      return WindowMethod(group_, lanes == MapForm::kBlocks
                                      ? Window{radix_, kWidth, 6, lanes}
                                      : Window{radix_, kWidth, 4, TableFormFor(spec())});
    });
  }

  LambdaPoint ByHalving(const ScalarWords& k, const AffinePoint& p) const {
    return halving_.Get([&] { return HalvingMethod(group_, TableFormFor(spec())); })
        .Sum(kWidth, {{p, k}});
  }

  WindowMethod::Term GeneratorTerm(const ScalarWords& k) const {
    const WindowMethod& method = generator_window_.Get(
        [&] { return WindowMethod(group_, {radix_, kMaxNafWidth, 16, MapForm::kTable4}); });
    const WindowMethod::Multiples& multiples =
        generator_multiples_.Get([&] { return method.MultiplesOf(GeneratorOf(spec())); });
    return {method, multiples, k};
  }

 private:
  explicit Methods(const PreparedCurve& curve)
      : group_(curve), radix_(group_.koblitz() ? Radix::kTau : Radix::kTwo) {}

  const CurveSpec& spec() const { return group_.prepared().spec(); }

  LambdaCurve group_;
  Radix radix_;
  mutable Lazy<WindowMethod> window_, generator_window_;
  mutable Lazy<WindowMethod::Multiples> generator_multiples_;
  mutable Lazy<HalvingMethod> halving_;
};

// kG + lQ.
LambdaPoint SumWithGenerator(const Methods& methods, const ScalarWords& k, const ScalarWords& l,
                             const AffinePoint& q) {
  if (methods.halves()) {
    LambdaPoint sum = methods.ByHalving(l, q);
    methods.group().Add(sum, WindowMethod::Sum({methods.GeneratorTerm(k)}));
    return sum;
  }
  const WindowMethod& window = methods.window();
  return WindowMethod::Sum({methods.GeneratorTerm(k), {window, window.MultiplesOf(q), l}});
}

}  // namespace

// Larger tables take fewer look-ups, as long as they stay in the second-level cache.
MapForm TableFormFor(const CurveSpec& spec) {
  return spec.m < 256 ? MapForm::kTable8 : MapForm::kTable6;
}

const AffinePoint& GeneratorOf(const CurveSpec& spec) {
  static Lazy<AffinePoint> generators[kCurveCount];
  return generators[&spec - Curves().data()].Get([&] {
    return AffinePoint{CoordinateFromHex(spec, spec.generator_x),
                       CoordinateFromHex(spec, spec.generator_y)};
  });
}

AffinePoint ProductVartime(const PreparedCurve& curve, const ScalarWords& k, const AffinePoint& p) {
  const Methods& methods = Methods::For(curve);
  if (methods.halves() && !curve.spec().quadratic())
    return methods.group().Lower(methods.ByHalving(k, p));
  if (!methods.group().koblitz()) return MultiplySecretly(curve, p, k);
  const WindowMethod& window = methods.window();
  return methods.group().Lower(WindowMethod::Sum({{window, window.MultiplesOf(p), k}}));
}

AffinePoint GeneratorProductVartime(const PreparedCurve& curve, const ScalarWords& k) {
  const Methods& methods = Methods::For(curve);
  return methods.group().Lower(WindowMethod::Sum({methods.GeneratorTerm(k)}));
}

AffinePoint DoubleProductVartime(const PreparedCurve& curve, const ScalarWords& k,
                                 const AffinePoint& p, const ScalarWords& l, const AffinePoint& q) {
  if (curve.spec().quadratic()) {  // The endomorphism saves more than shared doublings would.
    PointArray points(curve, Timing::kVariable);
    points.Resize(2);
    points.Set(0, p);
    points.Set(1, q);
    return SumOfFewProducts({{k, l}}, points);
  }
  const Methods& methods = Methods::For(curve);
  const AffinePoint& generator = GeneratorOf(curve.spec());
  if (p == generator) return methods.group().Lower(SumWithGenerator(methods, k, l, q));
  if (q == generator) return methods.group().Lower(SumWithGenerator(methods, l, k, p));
  const WindowMethod& window = methods.window();
  return methods.group().Lower(
      WindowMethod::Sum({{window, window.MultiplesOf(p), k}, {window, window.MultiplesOf(q), l}}));
}

}  // namespace curvesum::internal
