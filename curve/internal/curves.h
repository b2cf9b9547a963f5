// The curves y^2 + xy = x^3 + a x^2 + b, each a row of parameters.

#ifndef CURVESUM_CURVE_INTERNAL_CURVES_H_
#define CURVESUM_CURVE_INTERNAL_CURVES_H_

#include <algorithm>
#include <span>
#include <string_view>

#include "curvesum/field/internal/fields.h"

namespace curvesum::internal {

struct CurveSpec {
  std::string_view name;
  std::string_view nist_name;  // or empty
  // The field is GF(2^m), or its quadratic extension for m = 127.
  int m;
  int cofactor;
  // The best known attack on the discrete logarithm takes about 2^security_bits steps.
  int security_bits;
  // In hex: field elements as the specification stores them, and the order big-endian.
  std::string_view a, b, generator_x, generator_y, order;

  constexpr bool quadratic() const { return m == 127; }
  // The size of a coordinate.
  constexpr int words() const { return quadratic() ? 2 * WordsOf(m) : WordsOf(m); }
  constexpr int bytes() const { return quadratic() ? 2 * BytesOf(m) : BytesOf(m); }
};

inline constexpr int kCurveCount = 15;

// gls254 first.
std::span<const CurveSpec, kCurveCount> Curves();

// A point of any of the curves, with canonical coordinates. An element x0 + x1 u of GF(2^254) is
// the two words of x0 and then those of x1. The identity is (0, 0), which no curve has as b != 0.
struct AffinePoint {
  Words x, y;

  bool is_identity() const { return *this == AffinePoint{}; }
  AffinePoint operator-() const { return {x, x ^ y}; }
  // Constant-time.
  friend bool operator==(const AffinePoint& p, const AffinePoint& q) {
    uint64_t difference = 0;
    for (int i = 0; i < kMaxWords; ++i)
      difference |= (p.x.word[i] ^ q.x.word[i]) | (p.y.word[i] ^ q.y.word[i]);
    return difference == 0;
  }
};

// One point in the kernels' layout: the words of x, and then those of y.
class PointWords {
 public:
  PointWords(const CurveSpec& spec, const AffinePoint& point) : size_(spec.words()) {
    std::copy_n(point.y.word, size_, std::copy_n(point.x.word, size_, words_));
  }

  static AffinePoint Read(const uint64_t* words, size_t coordinate_words) {
    AffinePoint point;
    std::copy_n(words, coordinate_words, point.x.word);
    std::copy_n(words + coordinate_words, coordinate_words, point.y.word);
    return point;
  }

  uint64_t* data() { return words_; }
  AffinePoint point() const { return Read(words_, size_); }

 private:
  size_t size_;
  uint64_t words_[2 * kMaxWords];
};

}  // namespace curvesum::internal

#endif  // CURVESUM_CURVE_INTERNAL_CURVES_H_
