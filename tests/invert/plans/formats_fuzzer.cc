// Whatever parses as a plans file or a cost file must survive being written and read again.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/invert/optimizer/measure/cost_file.h"
#include "curvesum/invert/plans/plans_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using curvesum::internal::ParsePlansFile;
  using curvesum::optimizer::ParseCostFile;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto plans = ParsePlansFile(text); plans.ok()) {
    CURVESUM_CHECK(ParsePlansFile(FormatPlansFile(*plans)) == plans);
  }
  if (const auto costs = ParseCostFile(text); costs.ok()) {
    CURVESUM_CHECK(ParseCostFile(FormatCostFile(*costs)) == costs);
  }
  return 0;
}
