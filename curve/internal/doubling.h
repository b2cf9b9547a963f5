// Multiplies a few points of gls254 by doubling, in constant time. endomorphism.h has the digits.
//
// A vector holds up to four elements (gf254_paired.h). If there are fewer points than that, each
// takes w = 2 or 4 places. Place r then sums the digits r, r + w, r + 2w and so on, by Horner's
// rule in base 4^w. So the doublings are as many as ever, but the additions are w times fewer.
// Each of those sums spans at most 63 digits, and only joining them can be exceptional.
//
// The work is on the image of the curve under SquareOfParts. That has the same a and the same
// endomorphism, and the square root of its b is 1 + z^27, which saves a square in each doubling.

#ifndef CURVESUM_CURVE_INTERNAL_DOUBLING_H_
#define CURVESUM_CURVE_INTERNAL_DOUBLING_H_

#include "curvesum/curve/internal/endomorphism.h"
#include "curvesum/curve/internal/products.h"
#include "curvesum/field/internal/gf254_paired.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// (X/Z, Y/Z^2), the coordinates of Lopez and Dahab, with the squares of X and Z. Any with Z = 0 is
// the identity, and every formula here gives Z = 0 if its projective operand has it.
struct LopezDahab {
  using F = PairedGf254;

  F x, y, z;
  PairedFactor xx, zz;

  static CURVESUM_INLINE LopezDahab Of(const F& x, const F& y, const F& z) {
    return {x, y, z, PairedFactor::SquareOf(x), PairedFactor::SquareOf(z)};
  }
  static CURVESUM_NOINLINE LopezDahab Of(const Affine<F>& p) {
    return Of(p.x, p.y,
              F::Gather([](size_t /*i*/) CURVESUM_LAMBDA { return Gf254<Single>::One(); }));
  }

  // With Z' = X^2 Z^2 and X' = (X^2 + sqrt(b) Z^2)^2, the curve's equation turns the usual Y' into
  //
  //   Y^2 (Y^2 + X' + Z') + (b + a^2) Z'^2 + (a + 1) X' Z'.
  //
  // This leaves out the last product, which is to add (a + 1) x to y, and takes 2M + 4S.
  CURVESUM_INLINE LopezDahab ShiftedDouble() const {
    // This order suits the CPU's scheduler best.
    LopezDahab r;
    r.z = xx * zz;
    r.x = SquareOfParts(xx.conjugate + zz.conjugate + TimesZ<27>(zz.conjugate));
    const PairedFactor yy = PairedFactor::SquareOf(y);
    r.xx = PairedFactor::SquareOf(r.x);
    r.zz = PairedFactor::SquareOf(r.z);
    r.y = yy * (yy.value + r.x + r.z) + TimesZ<54>(r.zz.value) + r.zz.TimesU();
    return r;
  }

  // Every second doubling is on the curve that the shift leads to, whose a is u + 1. The two shifts
  // then add up to x, which negates the point.
  CURVESUM_INLINE LopezDahab TimesPowerOfMinusFour(int exponent) const {
    LopezDahab r = *this;
    CURVESUM_KEEP_LOOP
    for (int i = 0; i < exponent; ++i) {
      r = r.ShiftedDouble().ShiftedDouble();
      r.y = r.y + r.zz.value;
    }
    return r;
  }

  CURVESUM_NOINLINE LopezDahab Double() const {
    LopezDahab r = ShiftedDouble();
    const F xz = r.x * r.z;
    r.y = r.y + xz + TimesU(xz);
    return r;
  }

  // The formula of Al-Daoud, Mahmod, Rushdan and Kilicman, 8M + 4S, for points whose x differ.
  // Opposite points give the identity too.
  CURVESUM_INLINE LopezDahab Plus(const Affine<F>& q) const {
    const F run = x + q.x * z;
    const F rise = y + q.y * zz;
    return SumOnLine(run, rise, z,
                     [&](const F& /*c*/, const PairedFactor& z3, const PairedFactor& zz3)
                         CURVESUM_LAMBDA { return Affine<F>{q.x * z3, (q.x + q.y) * zz3}; });
  }

  // The same over the denominator Z1 Z2. It is right unless just one point is the identity.
  CURVESUM_NOINLINE LopezDahab Plus(const LopezDahab& q) const {
    const F qx = q.x * z;
    const F qy = q.y * zz;
    const F run = x * q.z + qx;
    const F rise = y * q.zz + qy;
    const LopezDahab sum = SumOnLine(
        run, rise, z * q.z,
        [&](const F& c, const PairedFactor& z3, const PairedFactor& /*zz3*/) CURVESUM_LAMBDA {
          const F scale = run * c;
          const F scaled_x = qx * scale;
          return Affine<F>{scaled_x, scaled_x * z3 + qy * Square(scale)};
        });
    const LopezDahab twice = q.Double();
    const F::Word equal = IsZero(run) & IsZero(rise);
    return Of(Select(equal, twice.x, sum.x), Select(equal, twice.y, sum.y),
              Select(equal, twice.z, sum.z));
  }

 private:
  // The sum of two points that differ by run / d in x and by rise / d^2 in y. For one of them,
  // scaled(c, Z, Z^2) gives x Z and (x + y) Z^2, where Z = c^2 is that of the sum.
  template <class Scaled>
  static CURVESUM_INLINE LopezDahab SumOnLine(const F& run, const F& rise, const F& d,
                                              Scaled scaled) {
    const F c = run * d;
    const F run_squared = Square(run);
    const F rise_squared = Square(rise);
    const F rise_c = rise * c;
    const PairedFactor z = PairedFactor::SquareOf(c);
    const F x = rise_squared + rise_c + c * run_squared + z.TimesU();
    const PairedFactor zz = PairedFactor::SquareOf(z.value);
    const Affine<F> q = scaled(c, z, zz);
    const PairedFactor xx = PairedFactor::SquareOf(x);
    return {x, (q.x + x) * (rise_c + z.value) + q.y, z.value, xx, zz};
  }
};

// Up to PairedGf254::kCount points, each in as many places as there is room for.
class FewProducts {
 public:
  FewProducts(const CurveConstants& curve, size_t count) : curve_(curve), count_(count) {
    while (count << (shift_ + 1) <= F::kCount) ++shift_;
  }

  CURVESUM_NOINLINE void Multiply(const uint64_t* scalars, uint64_t* points) {
    const auto coordinate = [&](size_t offset) CURVESUM_LAMBDA {
      return SquareOfParts(F::Gather([&](size_t place) CURVESUM_LAMBDA {
        return One::Load(points + PointAt(place) * Affine<One>::kStride + offset);
      }));
    };
    MakeTable({coordinate(0), coordinate(One::kStride)});
    SpreadDigits(scalars);
    const LopezDahab sum = Sum();
    const auto [x, y] = ToAffine(sum, InverseOrZero(sum.z));
    const auto original = [](const One& v)
                              CURVESUM_LAMBDA { return Canonical(SquareRoot(Conjugate(v))); };
    for (size_t i = 0; i < count_; ++i) {
      Affine<One>{original(x[i << shift_]), original(y[i << shift_])}.Store(
          points + i * Affine<One>::kStride);
    }
  }

 private:
  using F = PairedGf254;
  using One = Gf254<Single>;

  // Spare places repeat the first point.
  CURVESUM_INLINE size_t PointAt(size_t place) const {
    return place >> shift_ < count_ ? place >> shift_ : 0;
  }

  // Of the first place of each point, in all its places.
  CURVESUM_NOINLINE F InverseOrZero(const F& z) const {
    constexpr size_t kMostPoints = kMaxLanes / 2;
    One inverses[kMostPoints];
    alignas(64) uint64_t scratch[DivisionScratchWords(kMostPoints, 127, 1)];
    DivideByEach(
        *curve_.inversion, One::Base::One(), count_, scratch,
        [&](size_t i) CURVESUM_LAMBDA { return NormOrOne(z[i << shift_]); },
        [&](size_t i, const One::Base& inverse_norm)
            CURVESUM_LAMBDA { inverses[i] = TimesConjugate(z[i << shift_], inverse_norm); });
    return F::Gather([&](size_t place) CURVESUM_LAMBDA { return inverses[PointAt(place)]; });
  }

  static CURVESUM_NOINLINE Affine<F> ToAffine(const LopezDahab& p, const F& inverse_z) {
    return {p.x * inverse_z, p.y * Square(inverse_z)};
  }

  // The identity, (0, 0), doubles to Z = 0, and so all its multiples have that.
  CURVESUM_NOINLINE void MakeTable(const Affine<F>& p) {
    const LopezDahab twice = LopezDahab::Of(p).Double();
    const Affine<F> terms[] = {Endomorphism(p), -Endomorphism(p), p};
    LopezDahab sums[3];
    CURVESUM_KEEP_LOOP
    for (int i = 0; i < 3; ++i) sums[i] = twice.Plus(terms[i]);
    // The first two have the same Z.
    const F inverse = InverseOrZero(sums[0].z * sums[2].z);
    const F shared = inverse * sums[2].z;
    table_[0] = p;
    table_[1] = ToAffine(sums[0], shared);
    table_[2] = ToAffine(sums[1], shared);
    table_[3] = ToAffine(sums[2], inverse * sums[0].z);
  }

  // Moves digit j + r of a scalar to the bits of digit j in its place r. The base will be -4, so
  // every second digit is negated, which flips its bits.
  CURVESUM_INLINE void SpreadDigits(const uint64_t* scalars) {
    for (size_t w = 0; w < kSplitScalarWords; ++w) {
      for (size_t lane = 0; lane < F::Pack::kLanes; ++lane) {
        const size_t place = lane / 2;
        const uint64_t word = scalars[PointAt(place) * kSplitScalarWords + w] ^ 0xcccccccccccccccc;
        digits_[w][lane] = word >> 2 * (place & ((size_t{1} << shift_) - 1));
      }
    }
  }

  CURVESUM_INLINE Affine<F> Term(int j) const {
    const auto bits = [&](int half) CURVESUM_LAMBDA {
      return F::Pack::Load(digits_[2 * half + j / 32]) << (62 - j % 32 * 2);
    };
    return DigitMultiple<F>(bits(0), bits(1), [&](int e) CURVESUM_LAMBDA { return table_[e]; });
  }

  // (-4)^exponent times `high`, plus `low`.
  static CURVESUM_NOINLINE LopezDahab Join(const LopezDahab& high, int exponent,
                                           const LopezDahab& low) {
    return high.TimesPowerOfMinusFour(exponent).Plus(low);
  }

  // The first place of each point takes the sum of the place kDistance further on.
  template <int kDistance>
  static CURVESUM_INLINE LopezDahab JoinPlaces(const LopezDahab& sum) {
    constexpr int kLanes = 2 * kDistance;
    return Join(LopezDahab::Of(sum.x.Exchanged<kLanes>(), sum.y.Exchanged<kLanes>(),
                               sum.z.Exchanged<kLanes>()),
                kDistance, sum);
  }

  CURVESUM_NOINLINE LopezDahab Sum() const {
    const int places = 1 << shift_;
    // With one place, digit 0 makes the last addition of all.
    const int lowest = places == 1 ? 1 : 0;
    LopezDahab sum = LopezDahab::Of(Term(kSplitDigits - places));
    for (int j = kSplitDigits - 2 * places; j >= lowest; j -= places) {
      const Affine<F> term = Term(j);
      sum = sum.TimesPowerOfMinusFour(places).Plus(term);
    }
    if (places == 1) return Join(sum, 1, LopezDahab::Of(Term(0)));
    sum = JoinPlaces<1>(sum);
    return places == 2 ? sum : JoinPlaces<2>(sum);
  }

  Affine<F> table_[4];
  uint64_t digits_[kSplitScalarWords][F::Pack::kLanes];
  const CurveConstants& curve_;
  size_t count_;
  int shift_ = 0;  // A point has 2^shift_ places.
};

// MultiplyKernels::split_multiply, for one lane.
inline void MultiplyByDoubling(const CurveConstants& curve, const uint64_t* scalars, size_t count,
                               uint64_t* points, uint64_t* /*work*/) {
  constexpr size_t kMost = PairedGf254::kCount;
  for (size_t first = 0; first < count; first += kMost) {
    FewProducts(curve, count - first < kMost ? count - first : kMost)
        .Multiply(scalars + first * kSplitScalarWords,
                  points + first * Affine<Gf254<Single>>::kStride);
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_DOUBLING_H_
