#include "curvesum/verify/job/exact_number.h"

#include <algorithm>
#include <cstddef>

#include "curvesum/record/decimal.h"
#include "curvesum/record/spell_digits.h"
#include "curvesum/record/text_cursor.h"

namespace curvesum::verify {
namespace {

constexpr int kLimbDigits = 9;
constexpr int64_t kBase = 1'000'000'000;

}  // namespace

ExactNumber::ExactNumber(int64_t value) : negative_(value < 0) {
  for (; value != 0; value /= kBase) limbs_.push_back((negative_ ? -1 : 1) * (value % kBase));
  Trim();
}

std::optional<ExactNumber> ExactNumber::Parse(std::string_view text) {
  record::TextCursor cursor(text);
  record::Decimal decimal = {.negative = cursor.TakeSign()};
  if (!TakeDecimal(cursor, decimal) || !cursor.rest().empty()) return std::nullopt;
  const int64_t last_place = decimal.exponent - std::ssize(decimal.fraction);
  const int64_t zeros = (last_place % kLimbDigits + kLimbDigits) % kLimbDigits;
  ExactNumber number;
  number.negative_ = decimal.negative;
  number.lowest_ = static_cast<int32_t>((last_place - zeros) / kLimbDigits);
  uint64_t unit = record::kPowersOfTen[zeros];
  uint64_t limb = 0;
  for (const std::string_view digits : {decimal.fraction, decimal.whole}) {
    for (size_t i = digits.size(); i-- > 0;) {
      limb += unit * (digits[i] - '0');
      unit *= 10;
      if (unit < kBase) continue;
      number.limbs_.push_back(limb);
      limb = 0;
      unit = 1;
    }
  }
  number.limbs_.push_back(limb);
  number.Trim();
  return number;
}

ExactNumber ExactNumber::operator-() const { return ExactNumber() - *this; }

ExactNumber ExactNumber::Sum(const ExactNumber& a, const ExactNumber& b, bool b_negative) {
  const bool a_larger = CompareSizes(a, b) >= 0;
  const ExactNumber& larger = a_larger ? a : b;
  const ExactNumber& smaller = a_larger ? b : a;
  const int sign = a.negative_ == b_negative ? 1 : -1;
  ExactNumber sum;
  sum.negative_ = a_larger ? a.negative_ : b_negative;
  sum.lowest_ = std::min(a.lowest_, b.lowest_);
  int64_t carry = 0;
  for (int32_t place = sum.lowest_; place < larger.end() || carry != 0; ++place) {
    const int64_t limb = larger.At(place) + sign * smaller.At(place) + carry;
    carry = limb < 0 ? -1 : limb / kBase;
    sum.limbs_.push_back(limb - carry * kBase);
  }
  sum.Trim();
  return sum;
}

ExactNumber operator*(const ExactNumber& a, const ExactNumber& b) {
  ExactNumber product;
  product.negative_ = a.negative_ != b.negative_;
  product.lowest_ = a.lowest_ + b.lowest_;
  product.limbs_.resize(a.limbs_.size() + b.limbs_.size());
  for (size_t i = 0; i < a.limbs_.size(); ++i) {
    int64_t carry = 0;
    for (size_t j = 0; j < b.limbs_.size(); ++j) {
      carry += int64_t{a.limbs_[i]} * b.limbs_[j] + product.limbs_[i + j];
      product.limbs_[i + j] = carry % kBase;
      carry /= kBase;
    }
    product.limbs_[i + b.limbs_.size()] = carry;
  }
  product.Trim();
  return product;
}

std::strong_ordering CompareSizes(const ExactNumber& a, const ExactNumber& b) {
  if (a.limbs_.empty() || b.limbs_.empty()) return a.limbs_.size() <=> b.limbs_.size();
  if (a.end() != b.end()) return a.end() <=> b.end();
  return std::lexicographical_compare_three_way(a.limbs_.rbegin(), a.limbs_.rend(),
                                                b.limbs_.rbegin(), b.limbs_.rend());
}

std::strong_ordering operator<=>(const ExactNumber& a, const ExactNumber& b) {
  if (a.negative_ != b.negative_) return b.negative_ <=> a.negative_;
  return a.negative_ ? CompareSizes(b, a) : CompareSizes(a, b);
}

void ExactNumber::Trim() {
  while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
  if (limbs_.empty()) {
    lowest_ = 0;
    negative_ = false;
  } else if (limbs_.front() == 0) {
    const auto* const first = std::ranges::find_if(limbs_, [](uint32_t limb) { return limb != 0; });
    lowest_ += static_cast<int32_t>(first - limbs_.data());
    limbs_.erase(limbs_.begin(), first);
  }
}

}  // namespace curvesum::verify
