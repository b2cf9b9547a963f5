// Compares the reader of lines and tables with the naive one, or else with itself.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "curvesum/base/text.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/record/type_names.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/input/reference.h"

namespace curvesum::input {
namespace {

// The flags that the naive reader does not know.
void AddOtherFlags(uint8_t bits, InputOptions& options) {
  if ((bits & 1) != 0) options.delimiter.reset();
  options.no_header = (bits & 2) != 0;
  options.skip_rows = bits >> 2 & 3;
  options.choice.types = {{options.no_header ? "1" : "a",
                           static_cast<ValueType>((bits >> 4) % record::kTypeNames.size())}};
}

}  // namespace
}  // namespace curvesum::input

void curvesum::testing::Fuzz(std::string_view input) {
  using input::Outcome;
  constexpr int kFormats = static_cast<int>(input::Format::kMysqlText) + 1;
  const uint8_t bits = TakeByte(input);
  input::InputOptions options = {.format = static_cast<input::Format>((bits >> 4 & 7) % kFormats),
                                 .raw = (bits & 1) != 0,
                                 .skip_blank = (bits & 2) != 0,
                                 .max_element_bytes = TakeByte(input)};
  const input::ReadOptions schedule = {.threads = 1, .block_bytes = size_t{1} + TakeByte(input)};
  const size_t step = size_t{1} + TakeByte(input);
  uint8_t other_flags = 0;
  if (options.is_table()) {
    options.delimiter = ',';
    options.allow_empty = true;
    options.empty_as_null = (bits & 4) != 0;
    if ((bits & 8) != 0) options.null = {"NA"};
    if (bits >= 128 && options.format == input::Format::kCsv) options.escape = '\\';
    other_flags = TakeByte(input);
    if (other_flags != 0) input::AddOtherFlags(other_flags, options);
  }
  CURVESUM_CHECK(IsUtf8(Printable(input)));

  const Outcome found = ReadReally(input::StringStream(input, step), options, schedule);
  if (other_flags == 0 && !IsBeyondNaiveReader(input, options)) {
    CURVESUM_CHECK(found == ReadNaively(input, options));
  } else {
    const Outcome at_once = ReadReally(input::StringStream(input, input.size() + 1), options, {});
    CURVESUM_CHECK(found.by_line == at_once.by_line);
    CURVESUM_CHECK(found.error.empty() == at_once.error.empty());
  }
}
