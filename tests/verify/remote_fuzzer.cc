// Whatever either end of a diff over ssh hears, no escape reaches the report.

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/text.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/tests/verify/diff_support.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/report/reports.h"
#include "curvesum/verify/sides/remote/client.h"
#include "curvesum/verify/sides/remote/server.h"

namespace curvesum::testing {

// After its first byte, the input is all that the client or the server hears.
void Fuzz(std::string_view input) {
  static const Rows kRows = {{Row(1, 2), 1}, {Row(3, 4), 2}};
  const verify::MemoryLimits memory = {verify::kLeastMemory};
  const uint8_t mode = TakeByte(input);
  if (MayNameMissingCurve(input)) return;
  Control control;
  if (mode % 2 == 0) {
    ScriptedLink link(input);
    const auto find = [&](const std::string&, const input::Flags&,
                          verify::MemoryLimits asked) -> absl::StatusOr<verify::Side> {
      // A real client may have as much memory as its user allows it.
      if (asked.total > memory.total) return absl::ResourceExhaustedError("too much for a test");
      return SideOf({kRows});
    };
    Serve(link, find, control).IgnoreError();
    return;
  }
  auto remote = verify::OpenRemoteSide(std::make_unique<ScriptedLink>(input), "name", {}, memory);
  if (!remote.ok()) return;
  const std::array<verify::Operand, 2> sides = {
      {{"rows", {}, SideOf({kRows})}, {"remote", {}, *std::move(remote)}}};
  const auto print = [](std::string_view lines) {
    CURVESUM_CHECK(IsUtf8(lines) && lines.find('\x1b') == std::string_view::npos);
    return absl::OkStatus();
  };
  const auto report =
      mode % 4 == 1 ? verify::NewTextReport(print, /*colour=*/false) : verify::NewJsonReport(print);
  DiffOf(sides, {.memory = memory, .threads = 1}, control, *report).IgnoreError();
}

}  // namespace curvesum::testing
