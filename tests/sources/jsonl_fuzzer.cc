#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_split.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "nlohmann/json.hpp"

namespace curvesum::testing {

// What is accepted must be JSON to another library too, in columns that are left out as well.
void Fuzz(std::string_view input) {
  const uint8_t bits = TakeByte(input);
  input::InputOptions options = {
      .format = input::Format::kJsonLines, .raw = true, .allow_empty = true};
  options.json_names = {"a", "b", "c"};
  if ((bits & 1) != 0) options.choice.columns = {"a"};
  if ((bits & 2) != 0) options.quote_strings = true;
  const auto reading = StartTextPass(std::make_unique<input::MemoryStream>(input), options);
  CURVESUM_CHECK(reading.ok());
  const size_t width = (*reading)->schema().columns.size();
  const auto check = [&](const input::Batch& batch) {
    for (const std::string_view record : batch.elements)
      CURVESUM_CHECK(record::IsRecord(record, width));
    return absl::OkStatus();
  };
  const auto result =
      (*reading)->Finish({.block_bytes = size_t{1} + (bits >> 2)}, [&] { return check; });
  if (!result.ok()) return;
  uint64_t objects = 0;
  for (const std::string_view line : absl::StrSplit(input, '\n', absl::SkipWhitespace())) {
    ++objects;
    try {
      CURVESUM_CHECK(nlohmann::json::parse(line).is_object());
    } catch (const nlohmann::json::out_of_range&) {
      continue;  // A number is beyond a double, which is no limit of ours.
    }
  }
  CURVESUM_CHECK(result->elements == objects);
}

}  // namespace curvesum::testing
