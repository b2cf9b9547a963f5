// The input is three lines: a tolerance and two cells.

#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/verify/job/tolerance.h"

void curvesum::testing::Fuzz(std::string_view input) {
  const bool decimal_comma = TakeByte(input) % 2 == 1;
  std::vector<std::string_view> lines = absl::StrSplit(input, '\n');
  lines.resize(3);
  const auto a = verify::Quantity::Of(lines[1], decimal_comma);
  const auto b = verify::Quantity::Of(lines[2]);
  const verify::ExactNumber gap = a.amount - b.amount;
  CURVESUM_CHECK(gap + b.amount == a.amount);
  CURVESUM_CHECK(gap.is_negative() == (a.amount < b.amount));
  CURVESUM_CHECK(gap * (a.amount + b.amount) == a.amount * a.amount - b.amount * b.amount);
  const absl::StatusOr<verify::Tolerance> tolerance = verify::Tolerance::Parse(lines[0]);
  if (!tolerance.ok()) return;
  CURVESUM_CHECK(tolerance->Allows(a, a));
  CURVESUM_CHECK(tolerance->Allows(a, b) == tolerance->Allows(b, a));
}
