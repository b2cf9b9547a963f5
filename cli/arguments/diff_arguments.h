#ifndef CURVESUM_CLI_ARGUMENTS_DIFF_ARGUMENTS_H_
#define CURVESUM_CLI_ARGUMENTS_DIFF_ARGUMENTS_H_

#include "absl/status/statusor.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/cli/arguments/requests.h"
#include "curvesum/input/options/flags.h"

namespace curvesum::cli {

// The flags of `diff`, which become a request once they have all been parsed.
class DiffArguments {
 public:
  explicit DiffArguments(CLI::App& app);

  bool parsed() const { return command_.parsed(); }
  absl::StatusOr<DiffRequest> Finish();

 private:
  CLI::App& command_;
  DiffRequest request_;
  input::Flags shared_;
};

void AddSketch(CLI::App& app, SketchRequest& request);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_DIFF_ARGUMENTS_H_
