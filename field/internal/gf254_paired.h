// Elements of GF(2^254), each with its two parts side by side in 128 bits of a vector. The parts
// then share each addition and reduction, and a product takes half the multiplications of a pack's.
// That suits a long chain of work on a few points.

#ifndef CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_
#define CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_

#include "curvesum/field/internal/gf254.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

struct PairedIsa : Isa {
  using Native = Vector<uint64_t, Isa::kMultiplierBytes>;
};

// A mask must be the same in both lanes of an element.
struct PairedGf254 : Bits<PairedGf254, 2, LanesOf<PairedIsa>> {
  using Parts = Gf2m<127, Pack>;
  static constexpr size_t kCount = Pack::kLanes / 2;

  static CURVESUM_INLINE PairedGf254 Of(const Parts& a) { return {{{a.word[0], a.word[1]}}}; }
  CURVESUM_INLINE Parts parts() const { return {{{word[0], word[1]}}}; }

  // From element(i) for each i below kCount, which is a Gf254<Single>, and back.
  template <class Element>
  static CURVESUM_INLINE PairedGf254 Gather(Element element) {
    Vector128 pairs[2][kCount];
    CURVESUM_UNROLL
    for (size_t i = 0; i < kCount; ++i) {
      const Gf254<Single> a = element(i);
      for (int w = 0; w < 2; ++w) pairs[w][i] = Zip<uint64_t, 0>(a.word[w], a.word[2 + w]);
    }
    return {{{LoadUnaligned<Word>(pairs[0]), LoadUnaligned<Word>(pairs[1])}}};
  }
  CURVESUM_INLINE Gf254<Single> operator[](size_t i) const {
    uint64_t words[kStride];
    Store(words);
    return Gf254<Single>::Generate([&](int w) CURVESUM_LAMBDA {
      return Single::Load(words + w % 2 * Pack::kLanes + 2 * i + w / 2);
    });
  }

  // In each element, the second lane's word and then zero.
  static CURVESUM_INLINE Word SecondLane(Word v) { return Zip<uint64_t, 1>(v, Word{}); }

  template <int kDistance>
  static constexpr int PartnerIndex(int i, int n) {
    return (i ^ kDistance) % n;
  }
  // Exchanges the lanes whose numbers differ in the bit kDistance.
  template <int kDistance>
  CURVESUM_INLINE PairedGf254 Exchanged() const {
    return Generate([&](int i) CURVESUM_LAMBDA {
      return Shuffle<uint64_t, PartnerIndex<kDistance>>(word[i], word[i]);
    });
  }

  friend CURVESUM_INLINE Word IsZero(const PairedGf254& a) {
    return IsZero(a.parts()) & IsZero(a.Exchanged<1>().parts());
  }

  // The automorphism that squares both parts, and so leaves u as it is.
  friend CURVESUM_INLINE PairedGf254 SquareOfParts(const PairedGf254& a) {
    return Of(Square(a.parts()));
  }

  // These have the formulas of Gf254.
  friend CURVESUM_INLINE PairedGf254 Conjugate(const PairedGf254& a) {
    return Generate([&](int i) CURVESUM_LAMBDA { return a.word[i] ^ SecondLane(a.word[i]); });
  }
  friend CURVESUM_INLINE PairedGf254 Square(const PairedGf254& a) {
    return SquareOfParts(Conjugate(a));
  }
  friend CURVESUM_INLINE PairedGf254 TimesU(const PairedGf254& a) {
    return Conjugate(a).Exchanged<1>();
  }
  template <int kPower>
  friend CURVESUM_INLINE PairedGf254 TimesZ(const PairedGf254& a) {
    return Of(TimesZ<kPower>(a.parts()));
  }
};

// An element with its conjugate. A product needs both, and a square gives both at no extra cost.
struct PairedFactor {
  PairedGf254 value, conjugate;

  PairedFactor() = default;
  CURVESUM_INLINE PairedFactor(const PairedGf254& a)  // NOLINT(google-explicit-constructor)
      : value(a), conjugate(Conjugate(a)) {}

  static CURVESUM_INLINE PairedFactor SquareOf(const PairedGf254& a) {
    PairedFactor square;
    square.conjugate = SquareOfParts(a);
    square.value = Conjugate(square.conjugate);
    return square;
  }

  CURVESUM_INLINE PairedGf254 TimesU() const { return conjugate.Exchanged<1>(); }
};

CURVESUM_INLINE PairedGf254 operator*(const PairedFactor& a, const PairedFactor& b) {
  using Word = PairedGf254::Word;
  const auto term = [&](auto word_of) CURVESUM_LAMBDA {
    const Word x = word_of(a.value);
    const Word y = word_of(b.value);
    const Word low = Isa::Clmul<0>(x, y);
    return PairedGf254::Pack::Product{
        {low ^ Isa::Clmul<1>(x, y),
         low ^ Isa::Clmul<0>(word_of(a.conjugate), word_of(b.conjugate))}};
  };
  return PairedGf254::Of(PairedGf254::Parts::ReduceTerms({
      .diagonal = {term([](const PairedGf254& v) CURVESUM_LAMBDA { return v.word[0]; }),
                   term([](const PairedGf254& v) CURVESUM_LAMBDA { return v.word[1]; })},
      .cross = {term([](const PairedGf254& v) CURVESUM_LAMBDA { return v.word[0] ^ v.word[1]; })},
  }));
}

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_GF254_PAIRED_H_
