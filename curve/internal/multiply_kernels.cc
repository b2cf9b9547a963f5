#include "curvesum/curve/internal/multiply_kernels.h"

#include "curvesum/curve/internal/comb.h"
#include "curvesum/curve/internal/doubling.h"
#include "curvesum/curve/internal/endomorphism.h"
#include "curvesum/curve/internal/halve.h"
#include "curvesum/curve/internal/ladder.h"
#include "curvesum/curve/internal/lambda.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {
namespace {

template <int kM, class P>
constexpr MultiplyKernels KernelsOfEachWidth() {
  MultiplyKernels table = {};
  if constexpr (kM != 127 || P::kLanes == 1) table.ladder = Ladder<CurveField<kM, P>>;
  if constexpr (kM == 127 && P::kLanes == 1) table.split_multiply = MultiplyByDoubling;
  if constexpr (kM == 127 && P::kLanes > 1) table.split_multiply = MultiplyByHalving<Gf254<P>>;
  return table;
}

template <int kM, class P>
struct Make {
  static constexpr MultiplyKernels kTable = KernelsOfEachWidth<kM, P>();
};

template <int kM>
struct Make<kM, Single> {
  using F = CurveField<kM, Single>;

  static bool HasNoZ(const LambdaPoint& point) {
    return Single::Any(IsZero(F::Load(point.z.word)));
  }

  static void Lift(const Words& x, const Words& y, LambdaPoint& point) {
    const F z = F::Load(x.word);
    const F zz = Square(z);
    Projective<F>{zz, zz + F::Load(y.word), z}.Store(point);
  }

  static void Lower(const Program& inversion, const LambdaPoint& point, Words& x, Words& y) {
    StoreAffine(inversion, Projective<F>::Load(point), x, y);
  }

  static void Add(const CurveConstants& curve, LambdaPoint& sum, const LambdaPoint& term,
                  bool negate) {
    auto q = Projective<F>::Load(term);
    if (negate) q.l = q.l + q.z;
    AddVartime(curve, sum, q, AffineTerms::kNeither);
  }

  static void AddAffine(const CurveConstants& curve, LambdaPoint& sum, const LambdaAffine& term,
                        bool negate) {
    const F l = AddBit(F::Load(term.lambda.word), Single::Broadcast(negate));
    AddVartime<F>(curve, sum, {F::Load(term.x.word), l, F::One()}, AffineTerms::kSecond);
  }

  static void Double(const CurveConstants& curve, LambdaPoint& point, int times) {
    for (int i = 0; i < times; ++i) Twice(curve, Projective<F>::Load(point)).Store(point);
  }

  static CURVESUM_NOINLINE void SquareInPlace(Words& v) {
    F::SquareInline(F::Load(v.word)).Store(v.word);
  }

  static void Frobenius(LambdaPoint& point, int times) {
    if constexpr (!kIsExtension<F>) {
      for (int i = 0; i < times; ++i) {
        SquareInPlace(point.z);
        SquareInPlace(point.x);
        SquareInPlace(point.lambda);
      }
    }
  }

  static constexpr MultiplyKernels kTable = {
      .ladder = KernelsOfEachWidth<kM, Single>().ladder,
      .split_multiply = KernelsOfEachWidth<kM, Single>().split_multiply,
      .comb = SumOfRows<F>,
      .is_identity = HasNoZ,
      .lift = Lift,
      .lower = Lower,
      .normalize = Normalize<F>,
      .add = Add,
      .add_affine = AddAffine,
      .twice = Double,
      .frobenius = Frobenius,
      .halve = Halve<F>,
  };
};

}  // namespace

extern constinit const PerField<MultiplyKernels> kMultiplyKernels =
    TablesPerField<MultiplyKernels, Make>();

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE
