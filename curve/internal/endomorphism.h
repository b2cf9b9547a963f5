// Scalar multiplication on gls254, in constant time.
//
// The endomorphism (x, y) -> (x', y' + u x'), where ' is the conjugate, multiplies the subgroup by
// a square root i of -1 modulo n. So a scalar is a Gaussian integer modulo a prime of size 2^126.5.
// split_scalar.h writes it as the sum of 64 digits d_j 4^j, whose two parts are each -3, -1, 1
// or 3. Up to a power of i there are only four such digits, so a table of four points serves.
//
// One point is multiplied from the highest digit down, by projective doubling. A batch goes from
// the lowest up, by halving, which keeps the points affine, and its sums share their inversions.
//
// An addition is exceptional if the digits so far, with the next one added or subtracted or left
// out, are a multiple of that prime. Their sum is never zero, as both parts of its lowest digit are
// odd. With at most 63 digits each part is below 2^126, so the sum is smaller than the prime too.
// Only the last addition can be exceptional, then, and it uses the complete formula.

#ifndef CURVESUM_CURVE_INTERNAL_ENDOMORPHISM_H_
#define CURVESUM_CURVE_INTERNAL_ENDOMORPHISM_H_

#include "curvesum/curve/internal/affine.h"
#include "curvesum/curve/internal/halve.h"
#include "curvesum/curve/internal/multiply_kernels.h"
#include "curvesum/curve/internal/products.h"
#include "curvesum/field/internal/gf254_paired.h"
#include "curvesum/field/internal/roots.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

inline constexpr int kSplitDigits = 64;

template <class F>
CURVESUM_INLINE Affine<F> Endomorphism(const Affine<F>& p) {
  const F x = Conjugate(p.x);
  return {x, Conjugate(p.y) + TimesU(x)};
}

// The multiples of some packs of points by 1 + i, 1 + 3i, 3 + i and 3 + 3i.
template <class F>
class DigitTable {
 public:
  static constexpr size_t kStride = Affine<F>::kStride;

  CURVESUM_NOINLINE DigitTable(const CurveConstants& curve, const uint64_t* points, size_t packs,
                               uint64_t* work)
      : entries_(work), size_(packs * kStride) {
    const auto copy = [&](const uint64_t* from, uint64_t* to)
                          CURVESUM_LAMBDA { __builtin_memcpy(to, from, size_ * sizeof(uint64_t)); };
    const auto add_terms = [&](size_t entry, size_t count) CURVESUM_LAMBDA {
      AddPoints<F>(curve, Entry(entry), terms(), count * packs, /*constant_time=*/true, scratch());
    };
    // The terms become i Q and Q.
    const auto set_terms = [&](const uint64_t* q) CURVESUM_LAMBDA {
      for (size_t at = 0; at < size_; at += kStride)
        Endomorphism(Affine<F>::Load(q + at)).Store(terms() + at);
      copy(q, terms() + size_);
    };
    set_terms(points);
    copy(points, Entry(0));
    copy(points, Entry(1));
    add_terms(0, 2);
    set_terms(Entry(1));
    copy(Entry(0), Entry(1));
    copy(Entry(0), Entry(2));
    add_terms(1, 2);
    copy(Entry(2), Entry(3));
    add_terms(3, 1);
  }

  // The rest of the working memory: room for as many points, and the scratch of a division.
  CURVESUM_INLINE uint64_t* terms() const { return Entry(4); }
  CURVESUM_INLINE uint64_t* scratch() const { return Entry(6); }

  CURVESUM_INLINE typename F::Word WasIdentity(size_t pack) const {
    return IsIdentity(Affine<F>::Load(entries_ + pack * kStride));
  }

  // The multiple by digit j of the scalars, or its negative. It reads every entry.
  CURVESUM_INLINE Affine<F> Term(const uint64_t* scalars, size_t pack, int j,
                                 bool negate = false) const {
    using P = typename F::Pack;
    using Word = typename F::Word;
    const auto bits = [&](int half) CURVESUM_LAMBDA {
      return P::Load(scalars + (pack * kSplitScalarWords + 2 * half + j / 32) * P::kLanes)
             << (62 - j % 32 * 2);
    };
    const Word a = bits(0);
    const Word b = bits(1);
    const Word a_is_one = MaskOfTopBit(a ^ a << 1);
    const Word b_is_one = MaskOfTopBit(b ^ b << 1);
    // With different signs, the digit is i times one whose parts have changed places.
    const Word turned = MaskOfTopBit(a ^ b);
    const Word swap = turned & (a_is_one ^ b_is_one);
    const auto entry = [&](size_t e)
                           CURVESUM_LAMBDA { return Affine<F>::Load(Entry(e) + pack * kStride); };
    const Affine<F> p = Select(a_is_one ^ swap, Select(b_is_one ^ swap, entry(0), entry(1)),
                               Select(b_is_one ^ swap, entry(2), entry(3)));
    const Affine<F> q = Select(turned, Endomorphism(p), p);
    return {q.x, q.y + Keep(MaskOfTopBit(negate ? b : ~b), q.x)};
  }

 private:
  CURVESUM_INLINE uint64_t* Entry(size_t e) const { return entries_ + e * size_; }

  uint64_t* entries_;
  size_t size_;
};

// Divides affine points of the subgroup by 4, for 3M and no inversion. halve.h has the method.
template <class F>
CURVESUM_INLINE void HalveTwice(const CurveConstants& curve, uint64_t* points, size_t packs) {
  constexpr size_t kStride = Affine<F>::kStride;
  const F a = CoefficientA<F>(curve);
  CURVESUM_UNROLL
  for (int round = 0; round < 2; ++round) {
    // In between, y holds lambda.
    SolveQuadratics<F>(
        curve.half_trace, packs,
        [&](size_t i) CURVESUM_LAMBDA { return F::Load(points + i * kStride) + a; },
        [&](size_t i, F r) CURVESUM_LAMBDA {
          const auto [u, v] = Affine<F>::Load(points + i * kStride);
          if (round == 0) {
            const F x = SquareRoot(ChooseHalf(u, u * r + v, r));
            Affine<F>{x, r}.Store(points + i * kStride);
          } else {
            const F square = ChooseHalf(u, u * (u + v + r), r);
            const F x = SquareRoot(square);
            Affine<F>{x, x * r + square}.Store(points + i * kStride);
          }
        });
  }
}

// All digits but the last, from the lowest up.
template <class F>
CURVESUM_NOINLINE void SumByHalving(const CurveConstants& curve, const DigitTable<F>& table,
                                    const uint64_t* scalars, size_t packs, uint64_t* sums) {
  using Base = typename F::Base;
  constexpr size_t kStride = Affine<F>::kStride;
  const F a = CoefficientA<F>(curve);
  uint64_t* const terms = table.terms();
  for (size_t i = 0; i < packs; ++i) table.Term(scalars, i, 0).Store(sums + i * kStride);
  for (int j = 1;; ++j) {
    HalveTwice<F>(curve, sums, packs);
    if (j == kSplitDigits - 1) return;
    DivideByEach(
        *curve.inversion, Base::One(), packs, table.scratch(),
        [&](size_t i) CURVESUM_LAMBDA {
          const Affine<F> q = table.Term(scalars, i, j);
          q.Store(terms + i * kStride);
          return NormOrOne(F::Load(sums + i * kStride) + q.x);
        },
        [&](size_t i, const Base& inverse_norm) CURVESUM_LAMBDA {
          DistinctSum(a, Affine<F>::Load(sums + i * kStride), Affine<F>::Load(terms + i * kStride),
                      inverse_norm)
              .Store(sums + i * kStride);
        });
  }
}

// (X/Z, Y/Z^2), the coordinates of Lopez and Dahab, with zz = Z^2.
template <class F>
struct LopezDahab {
  F x, y, z, zz;
};

// With Z' = X^2 Z^2 and X' = X^4 + b Z^4, the curve's equation turns the usual Y' into
//
//   Y^2 (Y^2 + X' + Z') + (b + a^2) Z'^2 + (a + 1) X' Z'.
//
// To leave out the last product is to add (a + 1) x to y. The next doubling does the same on the
// curve that this leads to, whose a is u + 1, and then the two shifts add up to x. So each takes
// 2M + 5S, and together they give -4 P. Here b = 1 + z^27.
template <class F>
CURVESUM_INLINE LopezDahab<F> MinusFourTimes(LopezDahab<F> p) {
  CURVESUM_UNROLL
  for (int shifted = 0; shifted < 2; ++shifted) {
    const F xx = Square(p.x);
    const F yy = Square(p.y);
    const F z4 = Square(p.zz);
    p.z = xx * p.zz;
    p.x = Square(xx) + z4 + TimesZ<27>(z4);
    p.zz = Square(p.z);
    p.y = yy * (yy + p.x + p.z) + TimesZ<27>(p.zz) + TimesU(p.zz);
    if (shifted != 0) p.y = p.y + p.zz;
  }
  return p;
}

// The formula of Al-Daoud, Mahmod, Rushdan and Kilicman, 8M + 4S, for points whose x differ.
template <class F>
CURVESUM_INLINE LopezDahab<F> MixedSum(const LopezDahab<F>& p, const Affine<F>& q) {
  const F run = p.x + q.x * p.z;
  const F rise = p.y + q.y * p.zz;
  const F c = run * p.z;
  const F z = Square(c);
  const F x = Square(rise) + c * (rise + Square(run) + TimesU(c));
  const F zz = Square(z);
  return {x, (q.x * z + x) * (rise * c + z) + (q.x + q.y) * zz, z, zz};
}

// All digits but the last, from the highest down, for one point.
template <class F>
CURVESUM_NOINLINE void SumByDoubling(const CurveConstants& curve, const DigitTable<F>& table,
                                     const uint64_t* scalar, uint64_t* point) {
  using Paired = PairedGf254;
  const auto term = [&](int j) CURVESUM_LAMBDA {
    const auto [x, y] = table.Term(scalar, 0, j, /*negate=*/j % 2 == 1);
    return Affine<Paired>{Paired::Of(x), Paired::Of(y)};
  };
  const auto [x, y] = term(kSplitDigits - 1);
  LopezDahab<Paired> sum = {x, y, Paired::Of(F::One()), Paired::Of(F::One())};
  for (int j = kSplitDigits - 2;; --j) {
    sum = MinusFourTimes(sum);
    if (j == 0) break;
    sum = MixedSum(sum, term(j));
  }
  const F z = sum.z.Unpaired();
  const F inverse = TimesConjugate(z, RunProgram(*curve.inversion, Norm(z)));
  Affine<F>{Product(sum.x.Unpaired(), inverse), Product(sum.y.Unpaired(), Square(inverse))}.Store(
      point);
}

// MultiplyKernels::split_multiply.
template <class F>
void SplitMultiply(const CurveConstants& curve, const uint64_t* scalars, size_t packs,
                   uint64_t* points, uint64_t* work) {
  constexpr size_t kStride = Affine<F>::kStride;
  const DigitTable<F> table(curve, points, packs, work);
  if constexpr (F::Pack::kLanes == 1) {
    SumByDoubling(curve, table, scalars, points);
  } else {
    SumByHalving(curve, table, scalars, packs, points);
  }
  const int last = F::Pack::kLanes == 1 ? 0 : kSplitDigits - 1;
  for (size_t i = 0; i < packs; ++i)
    table.Term(scalars, i, last).Store(table.terms() + i * kStride);
  AddPoints<F>(curve, points, table.terms(), packs, /*constant_time=*/true, table.scratch());
  for (size_t i = 0; i < packs; ++i) {
    const auto [x, y] = Affine<F>::Load(points + i * kStride);
    const typename F::Word finite = ~table.WasIdentity(i);
    Affine<F>{Canonical(Keep(finite, x)), Canonical(Keep(finite, y))}.Store(points + i * kStride);
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_ENDOMORPHISM_H_
