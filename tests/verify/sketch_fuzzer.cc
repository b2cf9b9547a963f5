// Sketch files, with their checksums put right, survive a round trip and match no other data.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/text.h"
#include "curvesum/sketch/contents.h"
#include "curvesum/sketch/sketch.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/verify/diff_support.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/report/reports.h"
#include "curvesum/verify/sides/sketch_file.h"
#include "curvesum/verify/sides/sketch_side.h"

namespace curvesum::testing {

// The input is read as it is, and then as the notes of a good sketch or as bytes to flip in one,
// which has its cells or lists its elements.
// The checksum is put right, so that it shields nothing.
void Fuzz(std::string_view input) {
  static const Rows kRows = {{Row(1, 2), 1}, {Row(3, 4), 2}};
  static const std::string kGood = [] {
    Sketch sketch = Sketch::Create(1).value();
    sketch.Add(kRows[0].first);
    sketch.Add(Row(5, 6), 2);
    return sketch.Serialize();
  }();
  verify::DescribedSketch::Parse(input).IgnoreError();
  const uint8_t mode = TakeByte(input);
  sketch::Contents contents = sketch::Contents::Parse(kGood).value();
  if (mode % 2 == 0) contents.notes = input;
  std::string bytes = contents.Serialize(/*may_list=*/mode % 4 >= 2).value();
  if (mode % 2 == 1) {
    bytes.resize(bytes.size() - sizeof(Fingerprint));
    while (!input.empty()) {
      const size_t high = TakeByte(input);
      const size_t at = (high * 256 + TakeByte(input)) % bytes.size();
      bytes[at] = static_cast<char>(bytes[at] ^ TakeByte(input));
    }
    if (MayNameMissingCurve(bytes.substr(0, 200))) return;
    bytes += Sketch::Create(1, Suite(), "sketch checksum")->FingerprintOf(bytes);
  }
  absl::StatusOr<verify::DescribedSketch> parsed = verify::DescribedSketch::Parse(bytes);
  if (!parsed.ok()) return;
  const bool lists = sketch::ReadExtent(bytes)->elements.has_value();
  CURVESUM_CHECK(parsed->contents.Serialize(lists).value() == bytes);

  Control control;
  const std::array<verify::Operand, 2> sides = {
      {{"sketch",
        {},
        SideOfSketch(std::make_shared<const verify::DescribedSketch>(*std::move(parsed)))},
       {"rows", {}, SideOf({kRows})}}};
  const auto print = [](std::string_view lines) {
    CURVESUM_CHECK(IsUtf8(lines) && lines.find('\x1b') == std::string_view::npos);
    return absl::OkStatus();
  };
  const auto result = DiffOf(sides, {.memory = {verify::kLeastMemory}, .threads = 1}, control,
                             *verify::NewTextReport(print, /*colour=*/false));
  CURVESUM_CHECK(!result.ok() || !result->front().same());
}

}  // namespace curvesum::testing
