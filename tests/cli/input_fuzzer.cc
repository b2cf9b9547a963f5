// Compares the reader of lines and tables with the naive one, or else with itself.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/bazel/text.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/input/read_elements.h"
#include "curvesum/tests/cli/reference.h"
#include "curvesum/tests/fuzz/fuzz.h"

namespace curvesum::cli {
namespace {

// The flags that the naive reader does not know.
void AddOtherFlags(uint8_t bits, TableOptions& table) {
  if ((bits & 1) != 0) table.delimiter.reset();
  table.no_header = (bits & 2) != 0;
  table.skip_rows = bits >> 2 & 3;
  table.type = {
      {table.no_header ? "1" : "a", static_cast<ValueType>((bits >> 4) % kTypeNames.size())}};
}

}  // namespace
}  // namespace curvesum::cli

void curvesum::testing::Fuzz(std::string_view input) {
  using cli::Outcome;
  const uint8_t bits = TakeByte(input);
  cli::InputOptions options = {
      .format = static_cast<cli::Format>((bits >> 4) % cli::kFormatNames.size()),
      .raw = (bits & 1) != 0,
      .skip_blank = (bits & 2) != 0,
      .max_element_bytes = TakeByte(input)};
  const cli::Schedule schedule = {.threads = 1, .block_bytes = size_t{1} + TakeByte(input)};
  const size_t step = size_t{1} + TakeByte(input);
  uint8_t other_flags = 0;
  if (options.is_table()) {
    options.table = {.delimiter = ',', .allow_empty = true, .empty_as_null = (bits & 4) != 0};
    if ((bits & 8) != 0) options.table.null = "NA";
    other_flags = TakeByte(input);
    if (other_flags != 0) cli::AddOtherFlags(other_flags, options.table);
  }
  CURVESUM_CHECK(IsUtf8(Printable(input)));

  const Outcome found = ReadReally(cli::StringSource(input, step), options, schedule);
  if (other_flags == 0 && !IsBeyondNaiveReader(input, options)) {
    CURVESUM_CHECK(found == ReadNaively(input, options));
  } else {
    const Outcome at_once = ReadReally(cli::StringSource(input, input.size() + 1), options, {});
    CURVESUM_CHECK(found.elements == at_once.elements);
    CURVESUM_CHECK(found.error.empty() == at_once.error.empty());
  }
}
