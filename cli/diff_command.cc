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
#include "curvesum/verify/config/config.h"
#include "curvesum/verify/diff/diff.h"
#include "curvesum/verify/report/reports.h"
#include "curvesum/verify/sides/remote/ssh.h"

namespace curvesum::cli {
namespace {

constexpr size_t kOutputBytes = size_t{64} << 10;

constexpr uint64_t kDefaultLimit = 20;

// Prints a report, and all that there is to say of a table as soon as it has ended.
class Output final : public verify::DiffListener {
 public:
  explicit Output(const verify::DiffOptions& options) : json_(options.json) {
    const verify::Printer print = [this](std::string_view lines) {
      text_ += lines;
      return text_.size() < kOutputBytes ? absl::OkStatus() : Print(std::exchange(text_, {}));
    };
    report_ = json_ ? verify::NewJsonReport(print, options.quiet)
                    : verify::NewTextReport(print, OutputHasColour(), options.quiet);
  }

  absl::Status Begin(const verify::DiffResult& result) override {
    result_ = &result;
    return report_->Begin(result);
  }
  absl::Status Show(const verify::Change& change) override { return report_->Show(change); }
  absl::Status End() override {
    CURVESUM_RETURN_IF_ERROR(report_->End());
    CURVESUM_RETURN_IF_ERROR(Print(std::exchange(text_, {})));
    for (const std::string& warning : result_->warnings) Warn(warning);
    const bool failed = !result_->error.empty();
    if (failed && (json_ || !OutputIsTerminal())) Say(result_->error);
    failed_ |= failed;
    undecided_ |= result_->is_undecided();
    differs_ |= !result_->same() && !result_->is_undecided();
    return absl::OkStatus();
  }

  Exit exit() const {
    if (differs_ && !failed_) return Exit::kMismatch;
    return failed_ || undecided_ ? Exit::kError : Exit::kOk;
  }

 private:
  bool json_;
  std::unique_ptr<verify::DiffListener> report_;
  const verify::DiffResult* result_ = nullptr;
  std::string text_;
  bool failed_ = false;
  bool undecided_ = false;
  bool differs_ = false;
};

absl::StatusOr<Exit> Compare(const DiffRequest& request) {
  verify::DiffArguments arguments = {.given = request.flags};
  std::array<verify::Operand, 2> operands;
  for (size_t side = 0; side < request.sources.size(); ++side)
    operands[side].name = request.sources[side];
  if (request.config) CURVESUM_RETURN_IF_ERROR(ReadConfig(*request.config, arguments, operands));
  if (!arguments.options().json) arguments.defaults.limit = kDefaultLimit;
  if (AreOneStream(operands[0].name, operands[1].name))
    return absl::InvalidArgumentError("a pipe or standard input can be only one of the two sides");

  Progress progress;
  Control control({}, Say);
  const std::array files = {progress.Watch(operands[0].name), progress.Watch(operands[1].name)};
  CURVESUM_RETURN_IF_ERROR(FindSides(operands, arguments, files, control));
  CURVESUM_ASSIGN_OR_RETURN(const verify::Job job,
                            verify::Job::Of(std::move(operands), std::move(arguments)));
  Output output(job.options());
  CURVESUM_RETURN_IF_ERROR(Diff(job, control, output).status());
  return output.exit();
}

}  // namespace

Exit Run(const DiffRequest& request) {
  const absl::StatusOr<Exit> exit = Compare(request);
  return exit.ok() ? *exit : Report(exit.status());
}

absl::Status Run(const RemoteRequest& /*request*/) {
  if (!OutputIsTerminal()) return verify::ServeStandardStreams();
  return absl::InvalidArgumentError(
      "`remote` is for ssh:// sources of `diff`, and cannot use a terminal");
}

}  // namespace curvesum::cli
