#ifndef CURVESUM_VERIFY_JOB_TOLERANCE_H_
#define CURVESUM_VERIFY_JOB_TOLERANCE_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "curvesum/verify/job/exact_number.h"

namespace curvesum::verify {

// A cell as a tolerance sees it. Only two of the same kind can be close to each other.
struct Quantity {
  enum class Kind : uint8_t { kNull, kText, kNumber, kInstant, kDuration };

  Kind kind = Kind::kNull;
  std::string_view text = {};  // What has to be equal: all of a cell that is no finite quantity.
  int64_t months = 0;          // Of an interval. They have no length in seconds.
  ExactNumber amount = {};     // Of an instant or a duration, in seconds.

  // The result points into `cell`. With `decimal_comma`, 1,5 is a number and 1.5 is none.
  static Quantity Of(std::optional<std::string_view> cell, bool decimal_comma = false);

  friend auto operator<=>(const Quantity&, const Quantity&) = default;
};

// The X or X% of --tolerance.
class Tolerance {
 public:
  // An error does not name the flag or the column.
  static absl::StatusOr<Tolerance> Parse(std::string_view text);

  bool is_relative() const { return relative_; }

  // Whether they are equal, or at most X apart, or X% of the one that is further from zero. In the
  // order of quantities, those that are close to one lie in a row, which moves up as it does.
  bool Allows(const Quantity& a, const Quantity& b) const;

 private:
  ExactNumber limit_;
  bool relative_ = false;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_JOB_TOLERANCE_H_
