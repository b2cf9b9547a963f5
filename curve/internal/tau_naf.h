// Scalars in radix tau, after Solinas, "Efficient arithmetic on Koblitz curves".
//
// On a Koblitz curve the Frobenius map tau(x, y) = (x^2, y^2) satisfies tau^2 = mu tau - 2, with
// mu = 1 for a = 1 and mu = -1 for a = 0, so the ring Z[tau] acts on the points. Its element
// delta = 1 + tau + ... + tau^(m-1) has norm n and kills the subgroup. A scalar is first reduced
// modulo delta, which leaves about m digits instead of 2m.
//
// Z[tau] modulo tau^w is the integers modulo 2^w. The digit u stands for the element of least norm
// that is u there.

#ifndef CURVESUM_CURVE_INTERNAL_TAU_NAF_H_
#define CURVESUM_CURVE_INTERNAL_TAU_NAF_H_

#include <array>
#include <cstdint>
#include <vector>

#include "curvesum/curve/internal/naf.h"
#include "curvesum/curve/internal/scalar.h"
#include "curvesum/curve/internal/wrapping_integer.h"

namespace curvesum::internal {

class TauNaf {
 public:
  // Requires a Koblitz curve, whose a is given.
  TauNaf(const CurveSpec& spec, bool a, int width);

  // The width-w NAF of an element that acts as k on the subgroup, lowest digit first. Its places
  // end near m.
  std::vector<Digit> Recode(const ScalarWords& k) const;

  // The steps that lead from the digit 1 to all the others.
  std::vector<DigitStep> Steps() const;

 private:
  // a + b tau.
  template <class T>
  struct Element {
    T a, b;
    friend bool operator==(const Element&, const Element&) = default;
  };
  using Small = Element<int64_t>;
  using Large = Element<WrappingInteger>;

  // What a digit stands for.
  struct Value {
    Small element;
    uint64_t residue;
  };

  // The places that Recode takes from one pair of machine words.
  static constexpr int kRun = 32;

  template <class T, class U>
  Element<T> Product(const Element<T>& x, const Element<U>& y) const;
  // x modulo tau^64.
  uint64_t Residue(const Small& x) const;
  Large ReduceModuloDelta(const ScalarWords& k) const;

  const ScalarRing* scalars_;
  int width_;
  int64_t mu_;
  uint64_t tau_residue_ = 0;
  std::vector<Value> values_;                     // by digit modulo 2^w
  std::array<Small, kRun + 1> conjugate_powers_;  // (2 / tau)^i
  std::array<uint64_t, kRun + 1> conjugate_residues_;
  Element<ScalarWords> delta_conjugate_;  // modulo n
  Large delta_over_n_;
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_TAU_NAF_H_
