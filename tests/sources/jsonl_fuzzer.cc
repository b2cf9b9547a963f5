// What the reader of JSON Lines accepts is JSON to nlohmann's parser too, and usual lines read as
// simdjson reads them.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/input/file_source.h"
#include "curvesum/input/formats/json/name_search.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/input/storage/byte_stream.h"
#include "curvesum/record/record_layout.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "nlohmann/json.hpp"

namespace curvesum::testing {

namespace {

// None if it is refused.
std::optional<std::vector<std::string>> RecordsOf(std::string_view text, uint8_t bits) {
  input::InputOptions options = {
      .format = input::Format::kJsonLines, .raw = true, .allow_empty = true};
  options.json_names = {"a", "b", "c"};
  if ((bits & 1) != 0) options.choice.columns = {"a"};
  if ((bits & 2) != 0) options.quote_strings = true;
  const auto reading = StartTextPass(std::make_unique<input::MemoryStream>(text), options);
  CURVESUM_CHECK(reading.ok());
  const size_t width = (*reading)->schema().columns.size();
  std::vector<std::string> records;
  const auto keep = [&](const input::Batch& batch) {
    for (const std::string_view record : batch.elements)
      CURVESUM_CHECK(record::IsRecord(records.emplace_back(record), width));
    return absl::OkStatus();
  };
  const auto result =
      (*reading)->Finish({.block_bytes = size_t{1} + (bits >> 2)}, [&] { return keep; });
  if (!result.ok()) return std::nullopt;
  CURVESUM_CHECK(result->elements == records.size());
  return records;
}

}  // namespace

// What is accepted must be JSON to another library too, in columns that are left out as well.
void Fuzz(std::string_view input) {
  const uint8_t bits = TakeByte(input);
  const std::optional<std::vector<std::string>> records = RecordsOf(input, bits);
  // A line that starts with a space is left to the plugin.
  CURVESUM_CHECK(records == RecordsOf(" " + absl::StrReplaceAll(input, {{"\n", "\n "}}), bits));
  const std::optional<std::string> few_lines = input::LinesWithNewNames(input);
  if (!records) return;
  CURVESUM_CHECK(few_lines && RecordsOf(*few_lines, bits));
  uint64_t objects = 0;
  for (const std::string_view line : absl::StrSplit(input, '\n', absl::SkipWhitespace())) {
    ++objects;
    try {
      CURVESUM_CHECK(nlohmann::json::parse(line).is_object());
    } catch (const nlohmann::json::out_of_range&) {
      continue;  // A number is beyond a double, which is no limit of ours.
    }
  }
  CURVESUM_CHECK(records->size() == objects);
}

}  // namespace curvesum::testing
