// Whatever parses as a plans file or a cost file must survive being written and read again.

#include <string_view>

#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/plans/plans_file.h"
#include "curvesum/tests/fuzz/fuzz.h"

void curvesum::testing::Fuzz(std::string_view input) {
  if (const auto plans = internal::ParsePlansFile(input); plans.ok()) {
    CURVESUM_CHECK(internal::ParsePlansFile(FormatPlansFile(*plans)) == plans);
  }
  if (const auto costs = optimizer::ParseCostFile(input); costs.ok()) {
    CURVESUM_CHECK(optimizer::ParseCostFile(FormatCostFile(*costs)) == costs);
  }
}
