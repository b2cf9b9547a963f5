#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/cli/commands.h"
#include "curvesum/cli/console.h"
#include "curvesum/cli/progress.h"
#include "curvesum/cli/standard_input.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/diff/tables.h"
#include "curvesum/verify/report/reports.h"
#include "curvesum/verify/sides/remote/ssh.h"

namespace curvesum::cli {
namespace {

constexpr size_t kOutputBytes = size_t{64} << 10;

absl::StatusOr<std::vector<verify::DiffResult>> Compare(const DiffRequest& request) {
  if (AreOneStream(request.sources[0], request.sources[1])) {
    return absl::InvalidArgumentError("a pipe or standard input can be only one of the two sides");
  }
  Progress progress;
  Control control;
  std::array<verify::DiffSide, 2> sides;
  std::array<input::FileOptions, 2> files;
  for (const size_t side : {0, 1}) {
    sides[side] = {request.sources[side], nullptr, request.flags[side]};
    files[side] = progress.Watch(request.sources[side]);
  }
  CURVESUM_RETURN_IF_ERROR(OpenBothSides(sides, control, [&](size_t side) {
    CURVESUM_ASSIGN_OR_RETURN(
        sides[side].side, OpenSide(sides[side].name, sides[side].flags, files[side], request.ssh,
                                   request.options.memory, control));
    return absl::OkStatus();
  }));

  const bool many = HaveManyTables(sides);
  std::string output;
  const verify::Printer print = [&](std::string_view lines) {
    output += lines;
    // The next table may take long.
    return output.size() < kOutputBytes && !(many && OutputIsTerminal())
               ? absl::OkStatus()
               : Print(std::exchange(output, {}));
  };
  const std::unique_ptr<verify::DiffListener> report =
      request.json ? verify::NewJsonReport(print) : verify::NewTextReport(print, OutputHasColour());
  std::vector<verify::DiffResult> results(1);
  if (many) {
    CURVESUM_ASSIGN_OR_RETURN(results, DiffTables(sides, request.options, control, *report));
  } else {
    CURVESUM_ASSIGN_OR_RETURN(results[0], Diff(sides, request.options, control, *report));
  }
  CURVESUM_RETURN_IF_ERROR(Print(output));
  return results;
}

}  // namespace

Exit Run(const DiffRequest& request) {
  const absl::StatusOr<std::vector<verify::DiffResult>> results = Compare(request);
  if (!results.ok()) return Report(results.status());
  for (const verify::DiffResult& result : *results) {
    for (const std::string& warning : result.warnings) Warn(warning);
  }
  return std::ranges::all_of(*results, &verify::DiffResult::same) ? Exit::kOk : Exit::kMismatch;
}

Exit Run(const RemoteRequest& /*request*/) {
  if (OutputIsTerminal())
    return Report(absl::InvalidArgumentError(
        "`remote` is for ssh:// sources of `diff`, and cannot use a terminal"));
  return Report(verify::ServeStandardStreams());
}

}  // namespace curvesum::cli
