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
  std::array<verify::Operand, 2> operands;
  std::array<input::FileOptions, 2> files;
  for (const size_t side : {0, 1}) {
    operands[side] = {request.sources[side],
                      input::Flags::OfSide(request.shared, request.flags[side])};
    files[side] = progress.Watch(request.sources[side]);
  }
  CURVESUM_RETURN_IF_ERROR(
      FindSides(operands, files, request.ssh, request.options.memory, control));
  CURVESUM_ASSIGN_OR_RETURN(const verify::Job job,
                            verify::Job::Of(std::move(operands), request.key));

  std::string output;
  const verify::Printer print = [&](std::string_view lines) {
    output += lines;
    // The next table may take long.
    return output.size() < kOutputBytes && !(job.has_many_tables() && OutputIsTerminal())
               ? absl::OkStatus()
               : Print(std::exchange(output, {}));
  };
  const std::unique_ptr<verify::DiffListener> report =
      request.json ? verify::NewJsonReport(print) : verify::NewTextReport(print, OutputHasColour());
  CURVESUM_ASSIGN_OR_RETURN(std::vector<verify::DiffResult> results,
                            Diff(job, request.options, control, *report));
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
  if (!std::ranges::all_of(*results, std::ranges::empty, &verify::DiffResult::error))
    return Exit::kError;
  return std::ranges::all_of(*results, &verify::DiffResult::same) ? Exit::kOk : Exit::kMismatch;
}

absl::Status Run(const RemoteRequest& /*request*/) {
  if (!OutputIsTerminal()) return verify::ServeStandardStreams();
  return absl::InvalidArgumentError(
      "`remote` is for ssh:// sources of `diff`, and cannot use a terminal");
}

}  // namespace curvesum::cli
