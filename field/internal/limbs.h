// One element of GF(2^m) in limbs, for a chain in which each operation needs the one before. All of
// it is constant-time.
//
// A pack of one lane leaves half of each register idle. Limbs halve the shifts and sums around the
// multiplier, which otherwise queue up behind each other. The spellings are those of gf2m.h.

#ifndef CURVESUM_FIELD_INTERNAL_LIMBS_H_
#define CURVESUM_FIELD_INTERNAL_LIMBS_H_

#include "curvesum/field/internal/gf2m.h"
#include "curvesum/field/internal/limb_polynomial.h"

namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE {

// The e from 1 to below `bound` for which z^m / f, as a series in 1/z, has the term z^-e.
struct Reciprocal {
  int terms = 0;
  int exponent[16] = {};
};
constexpr Reciprocal ReciprocalOf(const FieldSpec& f, int bound) {
  Reciprocal r;
  bool has[128 * kMaxWords] = {true};
  for (int e = 1; e < bound; ++e) {
    for (int t = 0; t < f.terms; ++t) {
      if (e >= f.m - f.tail[t]) has[e] ^= has[e - (f.m - f.tail[t])];
    }
    if (has[e]) r.exponent[r.terms++] = e;
  }
  return r;
}

// In a V of 512 bits each quarter has a copy of the element, unless a function says otherwise.
template <int kM, class V = Vector128, class I = Isa>
struct Limbs {
  using InWords = Gf2m<kM, SingleOf<I>>;
  static constexpr int kDegree = kM;
  static constexpr int kWords = WordsOf(kM);
  static constexpr int kLimbs = (kWords + 1) / 2;
  // The bits of any spelling.
  static constexpr int kBits = 64 * kWords;
  static constexpr FieldSpec kSpec = InWords::kSpec;

  // After an odd number of words, the last high word holds nothing of meaning.
  V limb[kLimbs];

  template <class Function>
  static CURVESUM_INLINE Limbs Generate(Function limb_at) {
    Limbs r;
    FromTheTop<kLimbs>([&](int i) CURVESUM_LAMBDA { r.limb[i] = limb_at(i); });
    return r;
  }

  // Word by word, since a load that spans two stores would have to wait until they reach the cache.
  static CURVESUM_INLINE Limbs Load(const uint64_t* from) {
    return Generate([&](int i) CURVESUM_LAMBDA {
      const V low = Opaque(V{} + from[2 * i]);
      return 2 * i + 1 < kWords ? Zip<uint64_t, 0>(low, V{} + from[2 * i + 1]) : low;
    });
  }
  CURVESUM_INLINE void Store(uint64_t* to) const {
    FromTheTop<kLimbs>([&](int i) CURVESUM_LAMBDA {
      const Vector128 two = __builtin_shufflevector(limb[i], limb[i], 0, 1);
      __builtin_memcpy(to + 2 * i, &two, 2 * i + 1 < kWords ? 16 : 8);
    });
  }

  // As a function's arguments, and as its result: see FieldKernels::multiply_one.
  static CURVESUM_INLINE Limbs OfArguments(const TwoWords (&pairs)[5]) {
    return Generate([&](int i) CURVESUM_LAMBDA {
      if constexpr (sizeof(V) == sizeof(TwoWords)) {
        return pairs[i];
      } else {
        return QuartersOf<I>::InEach(pairs[i]);
      }
    });
  }
  CURVESUM_INLINE LowWords AsResult(TwoWords* out) const {
    LowWords low = {};
    FromTheTop<kLimbs>([&](int i) CURVESUM_LAMBDA {
      (i < LowWords::kPairs ? low.pair : out)[i] = __builtin_shufflevector(limb[i], limb[i], 0, 1);
    });
    return low;
  }

  static CURVESUM_INLINE Limbs Of(const InWords& x) {
    return Generate([&](int i) CURVESUM_LAMBDA {
      const auto word = [&](int w) CURVESUM_LAMBDA { return V{} + x.word[w][0]; };
      return 2 * i + 1 < kWords ? Zip<uint64_t, 0>(word(2 * i), word(2 * i + 1)) : word(2 * i);
    });
  }
  CURVESUM_INLINE InWords ToWords() const {
    return InWords::Generate([&](int i) CURVESUM_LAMBDA {
      const Vector128 two = __builtin_shufflevector(limb[i / 2], limb[i / 2], 0, 1);
      return i % 2 == 0 ? two : Swapped(two);
    });
  }

  // The product, which has at most kProductBits bits, in a spelling of kKept bits: kBits or kM.
  template <int kProductBits = 2 * kBits - 1, int kKept = kBits>
  static CURVESUM_INLINE Limbs ProductInline(const Limbs& a, const Limbs& b) {
    if constexpr (kHasQuarters<SingleOf<I>> && kWords >= kLeastWordsForQuarters) {
      return Remainder<kProductBits, kKept>(ProductInThirds<kWords>(a.limb, b.limb));
    } else {
      return ProductInEachQuarter<kProductBits, kKept>(a, b);
    }
  }

  // The same, where the quarters may hold different elements.
  template <int kProductBits, int kKept = kBits>
  static CURVESUM_INLINE Limbs ProductInEachQuarter(const Limbs& a, const Limbs& b) {
    if constexpr (kM == 127) {
      // The formula of Gf2m::ReduceTerms.
      const V high = ProductOfWords(1, a.limb[0], b.limb[0]);
      const V low = ProductOfWords(0, a.limb[0], b.limb[0]);
      const V middle =
          ProductOfWords(0, a.limb[0] ^ Swapped(a.limb[0]), b.limb[0] ^ Swapped(b.limb[0]));
      const V early = (high << 1 | Between(V{}, high) >> 63) ^ Zip<uint64_t, 0>(low, low) ^
                      Between(low, V{}) << 1;
      return Finish127<kKept>(early, middle);
    } else {
      return Remainder<kProductBits, kKept>(ProductOfLimbs<kWords, 2>(a.limb, b.limb));
    }
  }

  template <int kKept = kBits>
  static CURVESUM_INLINE Limbs SquareInline(const Limbs& a) {
    Columns<kWords, V> square = {};
    FromTheTop<kWords>([&](int i) CURVESUM_LAMBDA {
      const V two = a.limb[i / 2];
      if constexpr (I::kSquaresWithoutMultiplier) {
        square.column[2 * i] = i % 2 == 0 ? I::Spread(two).low : I::Spread(two).high;
      } else {
        square.column[2 * i] = ProductOfWords(i % 2, two, two);
      }
    });
    if constexpr (kM == 127) {
      // The formula of Gf2m::SquareInline.
      const V high = square.column[2];
      return Finish127<kKept>(square.column[0] ^ high << 1, high);
    } else {
      return Remainder<2 * kBits - 1, kKept>(square);
    }
  }

 private:
  // The remainder of a polynomial of kAllBits bits modulo z^(kKept - m) f. It finds the whole
  // quotient at once, as Barrett does, which makes a shorter chain than Gf2m::Fold.
  template <int kAllBits, int kKept>
  static CURVESUM_INLINE Limbs Remainder(const Columns<kWords, V>& columns) {
    constexpr int kQuotientBits = kAllBits - kKept;
    constexpr int kQuotientWords = WordsOf(kQuotientBits);
    static constexpr Reciprocal kSeries = ReciprocalOf(kSpec, kQuotientBits);
    const auto all = columns.Collect();
    LimbsAtEachWord<kQuotientWords, V> quotient;
    FromTheTop<kQuotientWords>([&](int i) CURVESUM_LAMBDA {
      V sum = {};
      FromTheTop<kSeries.terms>([&](int t) CURVESUM_LAMBDA {
        sum ^= all.AtBit(64 * i + kKept + kSeries.exponent[t], kAllBits);
      });
      quotient.limbs[i + 1] = sum ^ all.AtBit(64 * i + kKept, kAllBits);
    });
    quotient.limbs[0] = Between(V{}, quotient.limbs[1]);
    return Generate([&](int i) CURVESUM_LAMBDA {
      V sum = all.AtWord(2 * i);
      FromTheTop<kSpec.terms>([&](int t) CURVESUM_LAMBDA {
        sum ^= quotient.AtBit(128 * i - (kKept - kM) - kSpec.tail[t], kQuotientBits);
      });
      if (kKept == kBits || i < kLimbs - 1) return sum;
      constexpr uint64_t kTop = ~uint64_t{0} >> (kBits - kKept);
      return sum & (kWords % 2 == 0 ? LimbOf<V>(~uint64_t{0}, kTop) : LimbOf<V>(kTop, 0));
    });
  }

  // early + z late_1 + (late_0 + late_1) z^64, for the words of `late`.
  template <int kKept>
  static CURVESUM_INLINE Limbs Finish127(V early, V late) {
    const V sum = Opaque(early) ^ Opaque(Swapped(late) << LimbOf<V>(1, 0)) ^
                  Opaque(late & LimbOf<V>(0, ~uint64_t{0}));
    if constexpr (kKept == kBits) return {sum};
    // The sum's high word, found beside it.
    const V top = Opaque(Zip<uint64_t, 1>(early, early)) ^ late ^ Swapped(late);
    const V excess = MaskOfTopBit(top);
    return {sum ^ (excess & LimbOf<V>(uint64_t{1} << 63 | 1, uint64_t{1} << 63))};
  }
};

}  // namespace curvesum::internal::CURVESUM_KERNEL_NAMESPACE

#endif  // CURVESUM_FIELD_INTERNAL_LIMBS_H_
