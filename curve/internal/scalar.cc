#include "curvesum/curve/internal/scalar.h"

#include <bit>
#include <string>

#include "absl/strings/escaping.h"
#include "curvesum/field/internal/field.h"
#include "curvesum/field/internal/lazy.h"

namespace curvesum::internal {
namespace {

using Double = unsigned __int128;

uint64_t Low(Double value) { return static_cast<uint64_t>(value); }
uint64_t High(Double value) { return static_cast<uint64_t>(value >> 64); }

// Returns the borrow.
uint64_t Subtract(const Words& a, const Words& b, int words, Words& difference) {
  uint64_t borrow = 0;
  for (int i = 0; i < words; ++i) {
    const Double d = Double{a.word[i]} - b.word[i] - borrow;
    difference.word[i] = Low(d);
    borrow = High(d) & 1;
  }
  return borrow;
}

}  // namespace

const ScalarRing& ScalarRing::For(const CurveSpec& spec) {
  static Lazy<ScalarRing> rings[kCurveCount];
  return rings[&spec - Curves().data()].Get([&] { return ScalarRing(spec); });
}

ScalarRing::ScalarRing(const CurveSpec& spec) {
  std::string bytes;
  CURVESUM_CHECK(absl::HexStringToBytes(spec.order, &bytes));
  order_ = FromBigEndian(bytes);
  words_ = kMaxWords;
  while (order_.word[words_ - 1] == 0) --words_;
  bits_ = 64 * words_ - std::countl_zero(order_.word[words_ - 1]);
  CURVESUM_CHECK(bits_ < 64 * words_);  // so that 2n fits
  // Each step of Newton's method doubles the bits that are right.
  minus_inverse_ = 1;
  for (int i = 0; i < 6; ++i) minus_inverse_ *= 2 + order_.word[0] * minus_inverse_;
  r_ = PowerOfTwo(64 * words_);
  r_squared_ = PowerOfTwo(128 * words_);
}

Scalar ScalarRing::ReduceOnce(const Words& a) const {
  Scalar r;
  // Volatile, so that the compiler sees no mask, which it could turn into a branch.
  const volatile uint64_t keep = 0 - Subtract(a, order_, words_, r);
  for (int i = 0; i < words_; ++i) r.word[i] ^= keep & (r.word[i] ^ a.word[i]);
  return r;
}

Scalar ScalarRing::MontgomeryProduct(const Words& a, const Scalar& b) const {
  Words t;  // stays below 2n
  for (int i = 0; i < words_; ++i) {
    Double sum = Double{a.word[i]} * b.word[0] + t.word[0];
    const uint64_t q = Low(sum) * minus_inverse_;
    Double cleared = Double{q} * order_.word[0] + Low(sum);
    for (int j = 1; j < words_; ++j) {
      sum = Double{a.word[i]} * b.word[j] + t.word[j] + High(sum);
      cleared = Double{q} * order_.word[j] + Low(sum) + High(cleared);
      t.word[j - 1] = Low(cleared);
    }
    t.word[words_ - 1] = High(sum) + High(cleared);
  }
  return ReduceOnce(t);
}

// Horner's rule in base R.
Scalar ScalarRing::Reduce(std::string_view bytes) const {
  const size_t piece = 8 * static_cast<size_t>(words_);
  const size_t head = bytes.empty() ? 0 : (bytes.size() - 1) % piece + 1;
  const auto piece_at = [&](size_t at, size_t size) {
    return MontgomeryProduct(FromBigEndian(bytes.substr(at, size)), r_);
  };
  Scalar k = piece_at(0, head);
  for (size_t at = head; at < bytes.size(); at += piece)
    k = Add(MontgomeryProduct(k, r_squared_), piece_at(at, piece));
  return k;
}

Scalar ScalarRing::Add(const Scalar& a, const Scalar& b) const {
  Words sum;
  Double column = 0;
  for (int i = 0; i < words_; ++i) {
    column = Double{a.word[i]} + b.word[i] + High(column);
    sum.word[i] = Low(column);
  }
  return ReduceOnce(sum);
}

Scalar ScalarRing::Multiply(const Scalar& a, const Scalar& b) const {
  return MontgomeryProduct(MontgomeryProduct(a, b), r_squared_);
}

Scalar ScalarRing::PowerOfTwo(int exponent) const {
  Scalar power = {{1}};
  for (int i = 0; i < exponent; ++i) power = Add(power, power);
  return power;
}

Words ScalarRing::Complement(const Scalar& a) const {
  Words difference;
  Subtract(order_, a, words_, difference);
  return difference;
}

}  // namespace curvesum::internal
