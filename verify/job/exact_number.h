#ifndef CURVESUM_VERIFY_JOB_EXACT_NUMBER_H_
#define CURVESUM_VERIFY_JOB_EXACT_NUMBER_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/container/inlined_vector.h"

namespace curvesum::verify {

// A decimal number of any length. No operation rounds.
class ExactNumber {
 public:
  ExactNumber() = default;
  explicit ExactNumber(int64_t value);

  // Takes a finite number, such as -10.5 or 1e-9, with no spaces around it.
  static std::optional<ExactNumber> Parse(std::string_view text);

  bool is_negative() const { return negative_; }
  ExactNumber operator-() const;

  friend ExactNumber operator+(const ExactNumber& a, const ExactNumber& b) {
    return Sum(a, b, b.negative_);
  }
  friend ExactNumber operator-(const ExactNumber& a, const ExactNumber& b) {
    return Sum(a, b, !b.negative_);
  }
  friend ExactNumber operator*(const ExactNumber& a, const ExactNumber& b);

  friend bool operator==(const ExactNumber&, const ExactNumber&) = default;
  friend std::strong_ordering operator<=>(const ExactNumber& a, const ExactNumber& b);
  // Compares them without their signs.
  friend std::strong_ordering CompareSizes(const ExactNumber& a, const ExactNumber& b);

 private:
  static ExactNumber Sum(const ExactNumber& a, const ExactNumber& b, bool b_negative);

  int32_t end() const { return lowest_ + static_cast<int32_t>(limbs_.size()); }
  int64_t At(int32_t place) const {
    return place >= lowest_ && place < end() ? limbs_[place - lowest_] : 0;
  }
  void Trim();

  // Limb i counts units of 10^(9 * (lowest_ + i)). Neither the first nor the last is zero.
  absl::InlinedVector<uint32_t, 4> limbs_;
  int32_t lowest_ = 0;
  bool negative_ = false;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_EXACT_NUMBER_H_
