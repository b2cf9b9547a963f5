#include "curvesum/curve/internal/tau_naf.h"

#include <algorithm>
#include <bit>
#include <iterator>

#include "curvesum/field/internal/check.h"

namespace curvesum::internal {

template <class T, class U>
TauNaf::Element<T> TauNaf::Product(const Element<T>& x, const Element<U>& y) const {
  return {x.a * y.a + x.b * (y.b * -2), x.a * y.b + x.b * (y.a + y.b * mu_)};
}

uint64_t TauNaf::Residue(const Small& x) const {
  return static_cast<uint64_t>(x.a) + static_cast<uint64_t>(x.b) * tau_residue_;
}

TauNaf::TauNaf(const CurveSpec& spec, bool a, int width)
    : scalars_(&ScalarRing::For(spec)), width_(width), mu_(a ? 1 : -1) {
  // The even root of t = mu (t^2 + 2). Each round makes one more bit right.
  for (int i = 0; i < 64; ++i)
    tau_residue_ = static_cast<uint64_t>(mu_) * (tau_residue_ * tau_residue_ + 2);

  // The least norm in a class is below 2^w, which bounds the search.
  constexpr int64_t kBound = 19;
  const auto norm = [&](const Small& x) { return x.a * x.a + mu_ * x.a * x.b + 2 * x.b * x.b; };
  values_.assign(size_t{1} << width, {{kBound, kBound}, 0});
  for (Small x = {-kBound, 0}; x.a <= kBound; x.a += 2) {
    for (x.b = -kBound; x.b <= kBound; ++x.b) {
      const Digit digit = Digit::Of(0, Residue(x), width);
      if (digit.negative() || norm(x) >= norm(values_[digit.value].element)) continue;
      values_[digit.value] = {x, Residue(x)};
      values_[values_.size() - digit.value] = {{-x.a, -x.b}, 0 - Residue(x)};
    }
  }

  conjugate_powers_[0] = {1, 0};
  for (int i = 0; i < kRun; ++i)
    conjugate_powers_[i + 1] = Product(conjugate_powers_[i], Small{mu_, -1});
  for (int i = 0; i <= kRun; ++i) conjugate_residues_[i] = Residue(conjugate_powers_[i]);

  Large delta = {};
  for (int i = 0; i < spec.m; ++i) {
    delta = Product(delta, Small{0, 1});
    delta.a = delta.a + 1;
  }
  const auto modulo_n = [&](const WrappingInteger& v) {
    return v.negative() ? scalars_->Complement(v.Magnitude()) : v.Magnitude();
  };
  delta_conjugate_ = {modulo_n(delta.a + delta.b * mu_), modulo_n(delta.b * -1)};

  // Each step of Newton's method doubles the bits of 1/n that are right.
  const WrappingInteger minus_n = WrappingInteger(scalars_->order()) * -1;
  WrappingInteger inverse = 1;
  for (int i = 0; i < 9; ++i) inverse = inverse * (minus_n * inverse + 2);
  delta_over_n_ = {delta.a * inverse, delta.b * inverse};
}

// k / delta is k conj(delta) / n. Rounding its two coordinates leaves r / n, for the least residue
// r of k conj(delta) modulo n, so the remainder is r delta / n and has a norm of at most n. That
// division is exact, and so a product with 1/n in wrapping arithmetic.
TauNaf::Large TauNaf::ReduceModuloDelta(const ScalarWords& k) const {
  const auto least_residue = [&](const ScalarWords& factor) {
    const ScalarWords r = scalars_->Multiply(k, factor);
    const Words minus_r = scalars_->Complement(r);
    const bool smaller = std::lexicographical_compare(
        std::rbegin(r.word), std::rend(r.word), std::rbegin(minus_r.word), std::rend(minus_r.word));
    return smaller ? WrappingInteger(r) : WrappingInteger(minus_r) * -1;
  };
  return Product(Large{least_residue(delta_conjugate_.a), least_residue(delta_conjugate_.b)},
                 delta_over_n_);
}

// Write what is left as low + 2^kLowBits high. As tau divides 2, the next kRun places depend on
// `low` alone, and the long numbers are touched once for all of them.
std::vector<Digit> TauNaf::Recode(const ScalarWords& k) const {
  constexpr int kLowBits = kRun + kMaxNafWidth;
  const auto low_part = [](const WrappingInteger& v) {
    return static_cast<int64_t>(v.low_word() << (64 - kLowBits)) >> (64 - kLowBits);
  };
  const Small high_factor = Product(conjugate_powers_[kRun], Small{1 << (kLowBits - kRun), 0});

  const uint64_t mask = values_.size() - 1;
  std::vector<Digit> digits;
  digits.reserve(scalars_->bits() / width_ + 4);
  Large rest = ReduceModuloDelta(k);
  for (int first = 0; rest != Large{}; first += kRun) {
    Small low = {low_part(rest.a), low_part(rest.b)};
    const Large high = {(rest.a + -low.a) >> kLowBits, (rest.b + -low.b) >> kLowBits};
    // The digits come from the residue alone, so that none waits for the products of `low`. Each
    // place costs the residue one of its 64 bits.
    uint64_t residue = Residue(low);
    for (int done = 0;;) {
      const int zeros = std::min(std::countr_zero(residue), kRun - done);
      residue = (residue >> zeros) * conjugate_residues_[zeros];
      low = Product(low, conjugate_powers_[zeros]);
      low = {low.a >> zeros, low.b >> zeros};
      done += zeros;
      if (done == kRun) break;
      digits.push_back(Digit::Of(first + done, residue, width_));
      const Value& value = values_[residue & mask];
      residue -= value.residue;
      low = {low.a - value.element.a, low.b - value.element.b};
    }
    rest = Product(high, high_factor);
    rest = {rest.a + low.a, rest.b + low.b};
  }
  return digits;
}

// A greedy search: each new digit is tau times a known digit, plus or minus a known digit.
std::vector<DigitStep> TauNaf::Steps() const {
  std::vector<DigitStep> steps;
  std::vector<int> made = {0};
  for (size_t i = 0; i < made.size(); ++i) {
    const Small shifted = Product(values_[2 * made[i] + 1].element, Small{0, 1});
    for (size_t j = 0; j < made.size(); ++j) {
      for (const int64_t sign : {1, -1}) {
        const Small& added = values_[2 * made[j] + 1].element;
        const Small sum = {shifted.a + sign * added.a, shifted.b + sign * added.b};
        const Digit digit = Digit::Of(0, Residue(sum), width_);
        if (sum != values_[Residue(sum) % values_.size()].element ||
            std::ranges::count(made, digit.index()) > 0)
          continue;
        steps.push_back(
            {digit.index(), made[i], made[j], digit.negative(), digit.negative() != (sign < 0)});
        made.push_back(digit.index());
      }
    }
  }
  CURVESUM_CHECK(std::ssize(made) == DigitCount(width_));
  return steps;
}

}  // namespace curvesum::internal
