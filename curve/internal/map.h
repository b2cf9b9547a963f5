// The Shallue-van de Woestijne map, section 4 of docs/spec.md, in constant time.
//
// With c = w^2 + w + a and k = c / (1 + z + z^2), the three candidates for x are
//
//   x1 = z k,    x2 = (1 + z) k,    x3 = z (1 + z) k = c + k.
//
// x is on the curve if s^2 + s = b/x^2 + x + a has a root, and then y = x s. Put t = sqrt(b) / x
// and s = r + t: the equation becomes r^2 + r = t + x + a, which saves a square. One division gives
// all three t, because t3 = sqrt(b) / (z (1 + z) k), t2 = z t3 and t1 = (1 + z) t3.
//
// That is 5M + 1S and a half-trace; on gls254, 11M + 3S and two half-traces in GF(2^127). Only c =
// 0 makes a divisor zero. It needs Tr(a) = 0, and maps to (0, sqrt(b)).

#ifndef CURVESUM_CURVE_INTERNAL_MAP_H_
#define CURVESUM_CURVE_INTERNAL_MAP_H_

#include "curvesum/curve/internal/affine.h"
#include "curvesum/field/internal/roots.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// The element that hash_to_field reads from piece 0 or 1 of a pack of expanded bytes.
template <class F>
CURVESUM_INLINE F ReadUniform(const uint64_t* uniform, size_t piece) {
  using P = typename F::Pack;
  constexpr int kM = F::Base::kDegree;
  constexpr uint64_t kTopMask = ~uint64_t{0} >> F::Base::kSpare;
  if constexpr (F::kDegree != kM) {
    const F w = F::Load(uniform + piece * F::kStride);
    return F::Generate(
        [&](int i) CURVESUM_LAMBDA { return i % 2 == 0 ? w.word[i] : w.word[i] & kTopMask; });
  } else {
    constexpr size_t kBytes = BytesOf(kM);
    const auto big_endian_at = [&](size_t byte) CURVESUM_LAMBDA {
      const size_t at = piece * kBytes + byte;
      const auto word = [&](size_t i) CURVESUM_LAMBDA { return P::Load(uniform + i * P::kLanes); };
      const size_t shift = at % 8 * 8;
      return ReverseBytes(word(at / 8) >> shift | word((at + 7) / 8) << (64 - shift) % 64);
    };
    return F::Generate([&](int i) CURVESUM_LAMBDA {
      if (i < F::kWords - 1) return big_endian_at(kBytes - 8 * static_cast<size_t>(i + 1));
      return big_endian_at(0) >> 8 * (8 * F::kWords - kBytes) & kTopMask;
    });
  }
}

// The steps of the map, over `total` packs of points, which hold intermediate values in between.
template <class F>
struct Mapper {
  using Base = typename F::Base;
  using Word = typename F::Word;
  static constexpr size_t kStride = Affine<F>::kStride;

  const CurveConstants& curve;
  const uint64_t* uniform;
  size_t uniform_words;
  size_t packs;  // of each piece
  size_t total;
  uint64_t* points;

  CURVESUM_INLINE F Input(size_t i) const {
    const size_t piece = i >= packs;
    return ReadUniform<F>(uniform + (i - piece * packs) * uniform_words * F::Pack::kLanes, piece);
  }
  CURVESUM_INLINE bool CMayBeZero() const { return F::kDegree != 254 && !curve.trace_a; }

  // Leaves x and t in the points.
  CURVESUM_NOINLINE static void ChooseX(const Mapper self, uint64_t* scratch) {
    const CurveConstants& curve = self.curve;
    uint64_t* const points = self.points;
    const F a = CoefficientA<F>(curve);
    const bool c_may_be_zero = self.CMayBeZero();
    const Base inverse_d = Base::Broadcast(curve.inverse_d);
    DivideByEach(
        *curve.inversion, Base::Broadcast(curve.t_scale), self.total, scratch,
        [&](size_t i) CURVESUM_LAMBDA {
          const F w = self.Input(i);
          const F c = Square(w) + w + a;
          c.Store(points + i * kStride);
          return c_may_be_zero ? NormOrOne(c) : Norm(c);
        },
        [&](size_t i, const Base& scaled_inverse_norm) CURVESUM_LAMBDA {
          const F c = F::Load(points + i * kStride);
          const F k = c * inverse_d;
          const F t3 = TimesConjugate(c, scaled_inverse_norm);
          const F t2 = TimesZ(t3);
          const F x1 = TimesZ(k);
          const F shared = t2 + x1 + a;
          const Word past_first = Trace(shared + t3);
          const Word past_second = past_first & Trace(shared + k);
          const F x = Keep(past_first, k) + Select(past_second, c, x1);
          const F t = Keep(~past_second, t2) + Keep(~past_first | past_second, t3);
          Affine<F>{x, t}.Store(points + i * kStride);
        });
  }

  // Then calls take(i, x, t, s) for each pack in order. kGroups is as for SolveQuadratics.
  template <size_t kGroups = 1, class Take>
  CURVESUM_INLINE void SolveForS(Take take) const {
    const F a = CoefficientA<F>(curve);
    SolveQuadratics<F, kGroups>(
        curve.half_trace, total,
        [&](size_t i) CURVESUM_LAMBDA {
          return F::Load(points + i * kStride) + F::Load(points + i * kStride + F::kStride) + a;
        },
        [&](size_t i, const F& r) CURVESUM_LAMBDA {
          const auto [x, t] = Affine<F>::Load(points + i * kStride);
          const F s = r + t;
          take(i, x, t, AddBit(s, Canonical(s).word[0] ^ Input(i).word[0]));
        });
  }

  // Or else leaves x and y.
  CURVESUM_NOINLINE static void SolveForY(const Mapper self) {
    const bool c_may_be_zero = self.CMayBeZero();
    self.SolveForS([&](size_t i, const F& x, const F& /*t*/, const F& s) CURVESUM_LAMBDA {
      F y = x * s;
      if (c_may_be_zero) y = Select(IsZero(x), F::Broadcast(self.curve.sqrt_b), y);
      y.Store(self.points + i * kStride + F::kStride);
    });
  }
};

// CurveKernels::map.
template <class F>
void MapToCurve(const CurveConstants& curve, const uint64_t* uniform, size_t uniform_words,
                size_t pieces, size_t packs, uint64_t* points, uint64_t* scratch) {
  const Mapper<F> mapper = {curve, uniform, uniform_words, packs, pieces * packs, points};
  Mapper<F>::ChooseX(mapper, scratch);
  Mapper<F>::SolveForY(mapper);
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_CURVE_INTERNAL_MAP_H_
