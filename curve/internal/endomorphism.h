// Scalar multiplication on gls254, in constant time.
//
// The endomorphism (x, y) -> (x', y' + u x'), where ' is the conjugate, multiplies the subgroup by
// a square root i of -1 modulo n. So a scalar is a Gaussian integer modulo a prime of size 2^126.5.
// split_scalar.h writes it as the sum of 64 digits d_j 4^j, whose two parts are each -3, -1, 1
// or 3. Up to a power of i there are only four such digits. Divided by 1 + i they are 1, 2 + i,
// 2 - i and 3, so one doubling and three independent additions make a table that serves for all.
//
// A batch goes from the lowest digit up, by halving, which keeps the points affine, and its sums
// share their inversions. A few points go from the highest down, as doubling.h explains.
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
#include "curvesum/field/internal/roots.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

inline constexpr int kSplitDigits = 64;

template <class F>
CURVESUM_INLINE Affine<F> Endomorphism(const Affine<F>& p) {
  const F x = Conjugate(p.x);
  return {x, Conjugate(p.y) + TimesU(x)};
}

// The multiple of a point by a digit over 1 + i. The digit's parts are in the top two bits of a and
// b, and entry(0) to entry(3) are the multiples by 1, 2 + i, 2 - i and 3. It reads all four.
template <class F, class Entry>
CURVESUM_INLINE Affine<F> DigitMultiple(typename F::Word a, typename F::Word b, Entry entry) {
  using Word = typename F::Word;
  const Word a_is_one = MaskOfTopBit(a ^ a << 1);
  const Word b_is_one = MaskOfTopBit(b ^ b << 1);
  // With different signs, the digit is i times one whose parts have changed places.
  const Word turned = MaskOfTopBit(a ^ b);
  const Word swap = turned & (a_is_one ^ b_is_one);
  const Affine<F> p = Select(a_is_one ^ swap, Select(b_is_one ^ swap, entry(0), entry(1)),
                             Select(b_is_one ^ swap, entry(2), entry(3)));
  const Affine<F> q = Select(turned, Endomorphism(p), p);
  return {q.x, q.y + Keep(MaskOfTopBit(~b), q.x)};
}

// What DigitMultiple reads, for some packs of points.
template <class F>
class DigitTable {
 public:
  static constexpr size_t kStride = Affine<F>::kStride;

  CURVESUM_NOINLINE DigitTable(const CurveConstants& curve, const uint64_t* points, size_t packs,
                               uint64_t* work)
      : entries_(work), size_(packs * kStride) {
    const auto copy = [&](const uint64_t* from, uint64_t* to)
                          CURVESUM_LAMBDA { __builtin_memcpy(to, from, size_ * sizeof(uint64_t)); };
    copy(points, Entry(0));
    copy(points, Entry(1));
    AddPoints<F>(curve, Entry(1), points, packs, /*constant_time=*/true, scratch());
    copy(Entry(1), Entry(2));
    copy(Entry(1), Entry(3));
    for (size_t at = 0; at < size_; at += kStride) {
      const Affine<F> turned = Endomorphism(Affine<F>::Load(points + at));
      turned.Store(terms() + at);
      (-turned).Store(terms() + size_ + at);
    }
    copy(points, terms() + 2 * size_);
    AddPoints<F>(curve, Entry(1), terms(), 3 * packs, /*constant_time=*/true, scratch());
  }

  // The rest of the working memory: room for as many points, and the scratch of a division.
  CURVESUM_INLINE uint64_t* terms() const { return Entry(4); }
  CURVESUM_INLINE uint64_t* scratch() const { return Entry(7); }

  CURVESUM_INLINE typename F::Word WasIdentity(size_t pack) const {
    return IsIdentity(Affine<F>::Load(entries_ + pack * kStride));
  }

  // The multiple by digit j of the scalars.
  CURVESUM_INLINE Affine<F> Term(const uint64_t* scalars, size_t pack, int j) const {
    using P = typename F::Pack;
    const auto bits = [&](int half) CURVESUM_LAMBDA {
      return P::Load(scalars + (pack * kSplitScalarWords + 2 * half + j / 32) * P::kLanes)
             << (62 - j % 32 * 2);
    };
    return DigitMultiple<F>(bits(0), bits(1), [&](size_t e) CURVESUM_LAMBDA {
      return Affine<F>::Load(Entry(e) + pack * kStride);
    });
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

// MultiplyKernels::split_multiply, for lanes.
template <class F>
void MultiplyByHalving(const CurveConstants& curve, const uint64_t* scalars, size_t packs,
                       uint64_t* points, uint64_t* work) {
  constexpr size_t kStride = Affine<F>::kStride;
  const DigitTable<F> table(curve, points, packs, work);
  SumByHalving(curve, table, scalars, packs, points);
  for (size_t i = 0; i < packs; ++i)
    table.Term(scalars, i, kSplitDigits - 1).Store(table.terms() + i * kStride);
  AddPoints<F>(curve, points, table.terms(), packs, /*constant_time=*/true, table.scratch());
  for (size_t i = 0; i < packs; ++i) {
    const auto [x, y] = Affine<F>::Load(points + i * kStride);
    const typename F::Word finite = ~table.WasIdentity(i);
    Affine<F>{Canonical(Keep(finite, x)), Canonical(Keep(finite, y))}.Store(points + i * kStride);
  }
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_ENDOMORPHISM_H_
