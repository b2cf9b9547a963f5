#include "curvesum/cli/arguments/keyed_arguments.h"

#include "absl/strings/str_cat.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/cli/arguments/input_flags.h"

namespace curvesum::cli {
namespace {

constexpr const char* kKeygenExamples = R"(Examples:
  curvesum keygen --verifiable --output 2026.key > 2026.pub
  curvesum-server --oprf-key 2026=2026.key)";

constexpr const char* kIntersectExamples = R"(Examples:
  curvesum intersect ask --column email --state my.state ours.csv > request
  curvesum intersect answer --column mail --request request theirs.parquet > reply
  curvesum intersect finish --state my.state --reply reply

The asker learns the common values, and each side learns how many values the other has.
Both sides must follow the protocol: an asker who lists every guess learns which are right.)";

void AddOwnValues(CLI::App& command, OwnValuesRequest& request, const char* count_only_help) {
  AddInputs(command, "SOURCE", request, kFormatByName);
  AddValue(command, "--column", "NAME", "The column of a table that has the values",
           Into(request.column));
  command.add_flag("--count-only", request.count_only, count_only_help);
  AddThreads(command, request.threads);
}

template <class Step>
absl::StatusOr<Request> WithOneSource(const Step& step) {
  if (step.paths.size() == 1) return step;
  return absl::InvalidArgumentError(
      absl::StrCat("intersect takes one source, not ", step.paths.size()));
}

}  // namespace

KeyedArguments::KeyedArguments(CLI::App& app)
    : keygen_command_(
          *app.add_subcommand("keygen", "Make a key for keyed hashing, and print its public key")),
      intersect_(*app.add_subcommand(
          "intersect", "Find the values that two parties share, and show neither the others")) {
  keygen_command_.footer(kKeygenExamples);
  AddSuite(keygen_command_, keygen_.suite);
  keygen_command_.add_flag("--verifiable", keygen_.verifiable,
                           "Make a key that answers with proofs");
  AddValue(keygen_command_, "--output", "FILE", "A new file for the key, which only you can read",
           Into(keygen_.output))
      ->required();

  intersect_.footer(kIntersectExamples);
  intersect_.require_subcommand(0, 1);
  CLI::App& ask =
      *intersect_.add_subcommand("ask", "First step: print a request about your values");
  AddOwnValues(ask, ask_, "Ask only how many values are common");
  AddSuite(ask, ask_.suite);
  AddValue(ask, "--state", "FILE",
           "A new file for the last step, which has your secret and your values", Into(ask_.state))
      ->required();

  CLI::App& answer = *intersect_.add_subcommand(
      "answer", "Second step: print the other party's reply to a request");
  AddOwnValues(answer, answer_, "Refuse a request for more than the number of common values");
  AddValue(answer, "--request", "FILE", "The request; - is standard input", Into(answer_.request))
      ->required();

  CLI::App& finish =
      *intersect_.add_subcommand("finish", "Last step: print the common values, or their number");
  AddValue(finish, "--state", "FILE", "The file that the first step wrote", Into(finish_.state))
      ->required();
  AddValue(finish, "--reply", "FILE", "The reply; - is standard input", Into(finish_.reply))
      ->required();
  finish.add_flag("--json", finish_.json,
                  "Print each value as a JSON string, which may hold line ends");
  AddThreads(finish, finish_.threads);
}

absl::StatusOr<Request> KeyedArguments::Finish() const {
  if (keygen_command_.parsed()) return keygen_;
  if (intersect_.got_subcommand("ask")) return WithOneSource(ask_);
  if (intersect_.got_subcommand("answer")) return WithOneSource(answer_);
  if (intersect_.got_subcommand("finish")) return finish_;
  return absl::InvalidArgumentError("intersect needs a step: ask, answer or finish");
}

}  // namespace curvesum::cli
