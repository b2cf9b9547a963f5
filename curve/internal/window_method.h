// Multiplication by a width-w NAF, from the top digit down, in variable time: double-and-add in
// radix 2, and in radix tau algorithm 3 of Aranha, Faz-Hernandez, Lopez and Rodriguez-Henriquez,
// "Faster implementation of scalar multiplication on Koblitz curves".
//
// Folding s times cuts the digits into s runs of L places, and gives run j its own multiples, of
// radix^(jL) P. The runs then share L shifts of the sum. In radix tau a run's multiples come from
// those of the run before by a stored multi-squaring, which is cheap enough for a point that is
// used once. In radix 2 they take L doublings, which pays only if they are kept.

#ifndef CURVESUM_CURVE_INTERNAL_WINDOW_METHOD_H_
#define CURVESUM_CURVE_INTERNAL_WINDOW_METHOD_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "curvesum/curve/internal/lambda_curve.h"
#include "curvesum/curve/internal/naf.h"
#include "curvesum/curve/internal/tau_naf.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {

enum class Radix : uint8_t { kTwo, kTau };

struct Window {
  Radix radix;  // kTau needs a Koblitz curve
  int width;    // kMinNafWidth to kMaxNafWidth
  int folds = 1;
  // How the multi-squaring is stored: as a table, or in the array_form of Width::kLanes, which maps
  // a run at once.
  MapForm form = MapForm::kTable8;
};

class WindowMethod {
 public:
  // For each run, a point times each positive digit. Empty for the identity.
  using Multiples = std::vector<LambdaAffine>;

  struct Term {
    const WindowMethod& method;
    const Multiples& multiples;  // that the method made
    const ScalarWords& scalar;
  };

  WindowMethod(const LambdaCurve& curve, const Window& window);

  // Requires a point of the subgroup.
  Multiples MultiplesOf(const AffinePoint& point) const;

  // The sum of one or more products, which share their shifts. Requires one curve and one radix.
  static LambdaPoint Sum(std::initializer_list<Term> terms);

 private:
  struct Addition;

  // Multiplies by radix^places.
  void Shift(LambdaPoint& point, int places) const;
  // Fills a run whose first entry is set.
  void FillRun(LambdaPoint* run) const;
  // Each fills every run from the one before, in radix tau.
  void FoldByTable(Multiples& multiples) const;
  void FoldInLanes(Multiples& multiples) const;
  void AppendAdditions(const Term& term, std::vector<Addition>& additions) const;

  LambdaCurve curve_;
  Window window_;
  int bits_;
  int run_length_;
  std::optional<TauNaf> tau_;
  std::vector<DigitStep> steps_;
  MapMemory multi_square_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_WINDOW_METHOD_H_
