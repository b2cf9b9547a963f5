#include "curvesum/curve/internal/scalar.h"

#include <bit>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/strings/escaping.h"
#include "curvesum/field/internal/field.h"
#include "curvesum/field/internal/lazy.h"
#include "curvesum/field/internal/memory.h"

namespace curvesum::internal {
namespace {

using Double = unsigned __int128;

uint64_t Low(Double value) { return static_cast<uint64_t>(value); }
uint64_t High(Double value) { return static_cast<uint64_t>(value >> 64); }

// Returns the borrow.
uint64_t Subtract(const Words& a, const Words& b, auto words, Words& difference) {
  uint64_t borrow = 0;
  for (int i = 0; i < words; ++i) {
    const Double d = Double{a.word[i]} - b.word[i] - borrow;
    difference.word[i] = Low(d);
    borrow = High(d) & 1;
  }
  return borrow;
}

Words Reduced(const Words& a, const Words& order, auto words) {
  Words r;
  // Volatile, so that the compiler sees no mask, which it could turn into a branch.
  const volatile uint64_t hidden = 0 - Subtract(a, order, words, r);
  const uint64_t keep = hidden;
  for (int i = 0; i < words; ++i) r.word[i] ^= keep & (r.word[i] ^ a.word[i]);
  return r;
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

// Calls work(words_), as a constant in the most common case, for which its loops are then unrolled.
template <class Work>
ScalarWords ScalarRing::WithSize(Work work) const {
  return words_ == 4 ? work(std::integral_constant<int, 4>()) : work(words_);
}

ScalarWords ScalarRing::ReduceOnce(const Words& a) const {
  return WithSize([&](auto words) { return Reduced(a, order_, words); });
}

ScalarWords ScalarRing::MontgomeryProduct(const Words& a, const ScalarWords& b) const {
  return WithSize([&](auto words) {
    Words t;  // stays below 2n
    for (int i = 0; i < words; ++i) {
      Double sum = Double{a.word[i]} * b.word[0] + t.word[0];
      const uint64_t q = Low(sum) * minus_inverse_;
      Double cleared = Double{q} * order_.word[0] + Low(sum);
      for (int j = 1; j < words; ++j) {
        sum = Double{a.word[i]} * b.word[j] + t.word[j] + High(sum);
        cleared = Double{q} * order_.word[j] + Low(sum) + High(cleared);
        t.word[j - 1] = Low(cleared);
      }
      t.word[words - 1] = High(sum) + High(cleared);
    }
    return Reduced(t, order_, words);
  });
}

// Horner's rule in base R.
ScalarWords ScalarRing::Reduce(std::string_view bytes) const {
  const size_t piece = 8 * static_cast<size_t>(words_);
  const size_t head = bytes.empty() ? 0 : (bytes.size() - 1) % piece + 1;
  Words k = FromBigEndian(bytes.substr(0, head));
  if (head == bytes.size()) return MontgomeryProduct(k, r_);
  for (size_t at = head; at < bytes.size(); at += piece)
    k = Add(MontgomeryProduct(k, r_squared_),
            MontgomeryProduct(FromBigEndian(bytes.substr(at, piece)), r_));
  return k;
}

ScalarWords ScalarRing::Add(const ScalarWords& a, const ScalarWords& b) const {
  return WithSize([&](auto words) {
    Words sum;
    Double column = 0;
    for (int i = 0; i < words; ++i) {
      column = Double{a.word[i]} + b.word[i] + High(column);
      sum.word[i] = Low(column);
    }
    return Reduced(sum, order_, words);
  });
}

ScalarWords ScalarRing::Multiply(const ScalarWords& a, const ScalarWords& b) const {
  return MontgomeryProduct(MontgomeryProduct(a, b), r_squared_);
}

// a^(n - 2), in Montgomery's form. The exponent is public.
ScalarWords ScalarRing::Invert(const ScalarWords& a) const {
  const Words exponent = Complement({{2}});
  const ScalarWords base = MontgomeryProduct(a, r_squared_);
  ScalarWords power = r_;
  for (int i = bits_ - 1; i >= 0; --i) {
    power = MontgomeryProduct(power, power);
    if (BitsAt(exponent, i, 1) != 0) power = MontgomeryProduct(power, base);
  }
  return MontgomeryProduct(power, {{1}});
}

// The powers of R in the products cancel on the way back.
void ScalarRing::InvertAll(std::span<ScalarWords> values) const {
  std::vector<ScalarWords, WipingAllocator<ScalarWords>> before(values.size());
  ScalarWords product = {{1}};
  for (size_t i = 0; i < values.size(); ++i) {
    before[i] = product;
    product = MontgomeryProduct(product, values[i]);
  }
  ScalarWords rest = Invert(product);
  for (size_t i = values.size(); i-- > 0;) {
    const ScalarWords inverse = MontgomeryProduct(rest, before[i]);
    rest = MontgomeryProduct(rest, values[i]);
    values[i] = inverse;
  }
}

uint64_t ScalarRing::Contains(const Words& a) const {
  Words difference;
  return Subtract(a, order_, kMaxWords, difference);
}

ScalarWords ScalarRing::PowerOfTwo(int exponent) const {
  ScalarWords power = {{1}};
  for (int i = 0; i < exponent; ++i) power = Add(power, power);
  return power;
}

Words ScalarRing::Complement(const ScalarWords& a) const {
  Words difference;
  Subtract(order_, a, words_, difference);
  return difference;
}

}  // namespace curvesum::internal
