// One element of GF(2^254), with its two parts side by side in the two lanes of a small vector.
// They then share each addition and reduction, which suits a long chain of work on one point.

#ifndef CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_
#define CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_

#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct NarrowIsa : Isa {
  using Native = Vector128;
};

struct PairedGf254 : Bits<PairedGf254, 2, LanesOf<NarrowIsa>> {
  using Parts = Gf2m<127, Pack>;

  static CURVESUM_INLINE PairedGf254 Of(const Gf254<Single>& a) {
    return {{{Zip<uint64_t, 0>(a.word[0], a.word[2]), Zip<uint64_t, 0>(a.word[1], a.word[3])}}};
  }
  static CURVESUM_INLINE PairedGf254 Of(const Parts& a) { return {{{a.word[0], a.word[1]}}}; }
  CURVESUM_INLINE Parts parts() const { return {{{word[0], word[1]}}}; }
  CURVESUM_INLINE Gf254<Single> Unpaired() const {
    return {{{word[0], word[1], SecondLane(word[0]), SecondLane(word[1])}}};
  }

  // The second lane's word, and then zero.
  static CURVESUM_INLINE Word SecondLane(Word v) { return Zip<uint64_t, 1>(v, Word{}); }

  // These have the formulas of Gf254.
  friend CURVESUM_INLINE PairedGf254 operator*(const PairedGf254& a, const PairedGf254& b) {
    const auto term = [](Word x, Word y, Word x_sum, Word y_sum) CURVESUM_LAMBDA {
      const Word low = Isa::Clmul<0>(x, y);
      return Pack::Product{{low ^ Isa::Clmul<1>(x, y), low ^ Isa::Clmul<0>(x_sum, y_sum)}};
    };
    const PairedGf254 s = Conjugate(a);
    const PairedGf254 t = Conjugate(b);
    return Of(Parts::ReduceTerms({
        .diagonal = {term(a.word[0], b.word[0], s.word[0], t.word[0]),
                     term(a.word[1], b.word[1], s.word[1], t.word[1])},
        .cross = {term(a.word[0] ^ a.word[1], b.word[0] ^ b.word[1], s.word[0] ^ s.word[1],
                       t.word[0] ^ t.word[1])},
    }));
  }
  friend CURVESUM_INLINE PairedGf254 Conjugate(const PairedGf254& a) {
    return Generate([&](int i) CURVESUM_LAMBDA { return a.word[i] ^ SecondLane(a.word[i]); });
  }
  friend CURVESUM_INLINE PairedGf254 Square(const PairedGf254& a) {
    return Of(Square(Conjugate(a).parts()));
  }
  friend CURVESUM_INLINE PairedGf254 TimesU(const PairedGf254& a) {
    const PairedGf254 c = Conjugate(a);
    return Generate(
        [&](int i) CURVESUM_LAMBDA { return __builtin_shufflevector(c.word[i], c.word[i], 1, 0); });
  }
  template <int kPower>
  friend CURVESUM_INLINE PairedGf254 TimesZ(const PairedGf254& a) {
    return Of(TimesZ<kPower>(a.parts()));
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_
