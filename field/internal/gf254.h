// GF(2^254) = GF(2^127)[u] / (u^2 + u + 1), with the interface of Gf2m. Costs are in products (M)
// and squares (S) of GF(2^127). The conjugate of u is u + 1.

#ifndef CURVESUM_FIELD_INTERNAL_GF254_H_
#define CURVESUM_FIELD_INTERNAL_GF254_H_

#include "curvesum/field/internal/gf2m.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

template <class P>
struct Gf254 : Bits<Gf254<P>, 4, P> {
  using Word = typename P::Word;
  using Base = Gf2m<127, P>;
  static constexpr int kDegree = 254;

  // The element is x0() + x1() u.
  static CURVESUM_INLINE Gf254 Of(const Base& x0, const Base& x1) {
    return {{{x0.word[0], x0.word[1], x1.word[0], x1.word[1]}}};
  }
  CURVESUM_INLINE Base x0() const { return {{{this->word[0], this->word[1]}}}; }
  CURVESUM_INLINE Base x1() const { return {{{this->word[2], this->word[3]}}}; }

  // 3M, with two reductions: (a0 b0 + a1 b1) + (a0 b0 + (a0 + a1)(b0 + b1)) u.
  friend CURVESUM_INLINE Gf254 operator*(const Gf254& a, const Gf254& b) {
    using Product = typename P::Product;
    typename Base::Terms r0;
    typename Base::Terms r1;
    // One of Karatsuba's terms at a time, which is the order that needs the fewest registers.
    const auto term = [&](auto word_of, Product& to0, Product& to1) CURVESUM_LAMBDA {
      const Word a0 = word_of(a.x0());
      const Word a1 = word_of(a.x1());
      const Word b0 = word_of(b.x0());
      const Word b1 = word_of(b.x1());
      const Product low = P::Multiply(a0, b0);
      to0 = low ^ P::Multiply(a1, b1);
      to1 = low ^ P::Multiply(a0 ^ a1, b0 ^ b1);
    };
    term([](const Base& x) CURVESUM_LAMBDA { return x.word[0] ^ x.word[1]; }, r0.cross[0],
         r1.cross[0]);
    term([](const Base& x) CURVESUM_LAMBDA { return x.word[0]; }, r0.diagonal[0], r1.diagonal[0]);
    term([](const Base& x) CURVESUM_LAMBDA { return x.word[1]; }, r0.diagonal[1], r1.diagonal[1]);
    return Of(Base::ReduceTerms(r0), Base::ReduceTerms(r1));
  }

  // 2M.
  friend CURVESUM_INLINE Gf254 operator*(const Gf254& a, const Base& k) {
    return Of(a.x0() * k, a.x1() * k);
  }

  // 2S: (a0 + a1)^2 + a1^2 u.
  friend CURVESUM_INLINE Gf254 Square(const Gf254& a) {
    return Of(Square(a.x0() + a.x1()), Square(a.x1()));
  }

  template <int kPower = 1>
  friend CURVESUM_INLINE Gf254 TimesZ(const Gf254& a) {
    return Of(TimesZ<kPower>(a.x0()), TimesZ<kPower>(a.x1()));
  }
  friend CURVESUM_INLINE Gf254 TimesU(const Gf254& a) { return Of(a.x1(), a.x0() + a.x1()); }
  friend CURVESUM_INLINE Gf254 Conjugate(const Gf254& a) { return Of(a.x0() + a.x1(), a.x1()); }

  friend CURVESUM_INLINE Gf254 Canonical(const Gf254& a) {
    return Of(Canonical(a.x0()), Canonical(a.x1()));
  }

  friend CURVESUM_INLINE Word IsZero(const Gf254& a) { return IsZero(a.x0()) & IsZero(a.x1()); }

  // a plus its conjugate is a1.
  friend CURVESUM_INLINE Word Trace(const Gf254& a) { return Trace(a.x1()); }

  // a times its conjugate, which is zero only if a is. 1M + 1S, with one reduction.
  friend CURVESUM_INLINE Base Norm(const Gf254& a) {
    return Base::Reduce(WideProduct(a.x0(), a.x0() + a.x1()) + WideSquare(a.x1()));
  }

  // 2M.
  friend CURVESUM_INLINE Gf254 TimesConjugate(const Gf254& a, const Base& k) {
    return Conjugate(a) * k;
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_GF254_H_
