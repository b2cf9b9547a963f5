#ifndef CURVESUM_CLI_ARGUMENTS_KEYED_ARGUMENTS_H_
#define CURVESUM_CLI_ARGUMENTS_KEYED_ARGUMENTS_H_

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "curvesum/cli/arguments/requests.h"

namespace curvesum::cli {

// The flags of `keygen` and of the steps of `intersect`.
class KeyedArguments {
 public:
  explicit KeyedArguments(CLI::App& app);

  bool parsed() const { return keygen_command_.parsed() || intersect_.parsed(); }
  absl::StatusOr<Request> Finish() const;

 private:
  CLI::App& keygen_command_;
  CLI::App& intersect_;
  KeygenRequest keygen_;
  AskRequest ask_;
  AnswerRequest answer_;
  FinishRequest finish_;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_KEYED_ARGUMENTS_H_
