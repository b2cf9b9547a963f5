#ifndef CURVESUM_TESTS_CURVE_SLOW_CURVE_H_
#define CURVESUM_TESTS_CURVE_SLOW_CURVE_H_

#include <cstdint>

#include "curvesum/curve/internal/prepared_curve.h"
#include "curvesum/invert/internal/inverter.h"

namespace curvesum::testing {

// The group law from the textbook, one case at a time, on the tested arithmetic of GF(2^m).
class SlowCurve {
 public:
  using AffinePoint = internal::AffinePoint;
  using Words = internal::Words;

  explicit SlowCurve(const internal::PreparedCurve& curve) : curve_(&curve) {}

  AffinePoint Add(const AffinePoint& p, const AffinePoint& q) const {
    if (p.is_identity()) return q;
    if (q.is_identity()) return p;
    if (p == -q) return {};
    const Words slope = p == q ? p.x ^ Divide(p.y, p.x) : Divide(p.y ^ q.y, p.x ^ q.x);
    const Words x = Multiply(slope, slope) ^ slope ^ p.x ^ q.x ^ curve_->constants().a;
    return {x, Multiply(slope, p.x ^ x) ^ x ^ p.y};
  }

  AffinePoint Times(uint64_t k, AffinePoint p) const {
    AffinePoint sum;
    for (; k != 0; k /= 2, p = Add(p, p)) {
      if (k % 2 == 1) sum = Add(sum, p);
    }
    return sum;
  }

 private:
  static Words Part(const Words& v, int i) { return {{v.word[2 * i], v.word[2 * i + 1]}}; }
  static Words Join(const Words& v0, const Words& v1) {
    return {{v0.word[0], v0.word[1], v1.word[0], v1.word[1]}};
  }

  Words Multiply(const Words& a, const Words& b) const {
    const internal::Field& field = curve_->base_field();
    if (!curve_->spec().quadratic()) return field.Multiply(a, b);
    const auto product = [&](int i, int j) { return field.Multiply(Part(a, i), Part(b, j)); };
    return Join(product(0, 0) ^ product(1, 1), product(0, 1) ^ product(1, 0) ^ product(1, 1));
  }

  Words Divide(const Words& a, const Words& b) const {
    const internal::Field& field = curve_->base_field();
    const Words conjugate =
        curve_->spec().quadratic() ? Join(Part(b, 0) ^ Part(b, 1), Part(b, 1)) : Words{{1}};
    Words norm = Multiply(b, conjugate);
    internal::Inverter::For(field.backend(), field.m(), internal::PlanUse::kConstantTime)
        .Invert(norm.word, norm.word);
    return Multiply(Multiply(a, conjugate), norm);
  }

  const internal::PreparedCurve* curve_;
};

}  // namespace curvesum::testing

#endif  // CURVESUM_TESTS_CURVE_SLOW_CURVE_H_
