// The only file of the optimizer that sees CLI11, which is slow to compile and reports by
// exceptions. It only splits the arguments: its own conversions would read 0233 as octal.

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/text.h"
#include "curvesum/base/version.h"
#include "curvesum/base/working_directory.h"
#include "curvesum/invert/optimizer/commands.h"
#include "curvesum/invert/optimizer/measure/commands.h"
#include "curvesum/invert/optimizer/measure/scope.h"

namespace curvesum::optimizer {
namespace {

constexpr const char* kProgram = "curvesum-optimize";

constexpr const char* kExamples = R"(Examples:
  curvesum-optimize tune --use                    retune the next build for this CPU
  curvesum-optimize measure --output costs.json
  curvesum-optimize search --costs costs.json --field 233
  curvesum-optimize frontier --costs costs.json --svg frontier.svg

Exit status: 0 on success, 2 on any error.)";

constexpr const char* kSearchExamples =
    R"(Each step makes the chain value a, by b squarings and a multiplication. The cost
is that of the steps. A cost file also predicts the time of the whole inversion.

Examples:
  curvesum-optimize search --field 233 --multiply 45 --square 26 --table-costs 170,173 --json
  curvesum-optimize search --field 571 --costs costs.json --max-bytes 1000000
  curvesum-optimize search --field 127 --costs costs.json --use lanes --model ML)";

constexpr const char* kFrontierExamples = R"(Examples:
  curvesum-optimize frontier --field 233
  curvesum-optimize frontier --costs costs.json --svg frontier.svg
  curvesum-optimize frontier --costs costs.json --model ML --svg shortest-chains.svg
  curvesum-optimize frontier --costs costs.json --no-timing --json
  curvesum-optimize frontier --costs costs.json --compare-models)";

constexpr const char* kMeasureExamples = R"(Examples:
  curvesum-optimize measure --output costs.json
  curvesum-optimize measure --field 127 --field 233 --backend portable)";

constexpr const char* kTuneExamples =
    R"(gls254, the default curve, uses field 127. The command and the server use the lanes
plan for batches, and the constant-time plan for single points.

Examples:
  ./bazelw run //invert/optimizer:curvesum-optimize -- tune --use
  curvesum-optimize tune --field 233 --max-bytes 1000000 --output plans.json)";

// Each Read stores the value of a flag, and returns what is wrong with it, if anything.

std::string Expected(bool ok, std::string_view what, std::string_view text) {
  return ok ? "" : absl::StrCat("expected ", what, ", not '", text, "'");
}

std::string Read(std::string_view text, int& value) {
  return Expected(absl::SimpleAtoi(text, &value), "a whole number below 2^31", text);
}

std::string Read(std::string_view text, size_t& value) {
  return Expected(absl::SimpleAtoi(text, &value), "a whole number from 0 to 2^64 - 1", text);
}

std::string Read(std::string_view text, double& value) {
  return Expected(absl::SimpleAtod(text, &value), "a number", text);
}

std::string Read(std::string_view text, std::string& value) {
  value = text;
  return Expected(!text.empty(), "a name", text);
}

// `names` are those of the enumerators from `first` on.
template <class Enum>
std::string ReadName(std::string_view text, const std::vector<std::string_view>& names, Enum& value,
                     Enum first = {}) {
  const auto name = std::ranges::find_if(
      names, [&](std::string_view each) { return absl::EqualsIgnoreCase(each, text); });
  if (name != names.end())
    value = static_cast<Enum>(static_cast<int>(first) + (name - names.begin()));
  return Expected(name != names.end(), absl::StrCat("one of ", absl::StrJoin(names, ", ")), text);
}

std::string Read(std::string_view text, Model& value) {
  return ReadName(text, {std::begin(kModelNames), std::end(kModelNames)}, value);
}

std::string Read(std::string_view text, internal::PlanUse& value) {
  std::vector<std::string_view> names;
  for (const internal::PlanUse use : internal::kPlanUses) names.push_back(NameOf(use));
  return ReadName(text, names, value);
}

// Any back end that is not emulated, since a cost file may be from another machine.
std::string Read(std::string_view text, internal::Backend& value) {
  constexpr internal::Backend kFirst = internal::Backend::portable;
  std::vector<std::string_view> names;
  for (int i = static_cast<int>(kFirst); i < internal::kBackendCount; ++i) {
    names.push_back(NameOf(static_cast<internal::Backend>(i)));
  }
  return ReadName(text, names, value, kFirst);
}

template <class T>
std::string Read(std::string_view text, std::optional<T>& value) {
  return Read(text, value.emplace());
}

template <class T>
std::string Read(std::string_view text, std::vector<T>& values) {
  if (text.empty()) return "";
  for (const std::string_view item : absl::StrSplit(text, ',')) {
    if (std::string problem = Read(item, values.emplace_back()); !problem.empty()) return problem;
  }
  return "";
}

template <class T>
CLI::Option* AddValue(CLI::App& command, const char* name, const char* type, T& value,
                      const std::string& help) {
  return command.add_option(name)->description(help)->type_name(type)->check(
      [&value](const std::string& text) { return Read(text, value); });
}

// Values may be separated by commas, or the flag repeated.
template <class T>
void AddList(CLI::App& command, const char* name, const char* type, std::vector<T>& values,
             const std::string& help) {
  AddValue(command, name, type, values, help)->take_all();
}

// Returns --costs.
CLI::Option* AddCostSource(CLI::App& command, CostSource& source, const char* help) {
  CLI::Option* costs = AddValue(command, "--costs", "FILE", source.path, help);
  AddValue(command, "--backend", "NAME", source.backend,
           "Whose costs (default: the file's only back end, or else the active one)");
  AddValue(command, "--use", "USE", source.use,
           "variable-time (the default), constant-time or lanes");
  return costs;
}

CLI::Option* AddModel(CLI::App& command, Model& model) {
  return AddValue(
      command, "--model", "NAME", model,
      "TF (no tables), ML (a shortest chain, then tables), ST (one look-up cost), VT (a cost "
      "for each number of tables) or CP (VT with overlapping steps, the default). The cost "
      "shown is always CP's");
}

CLI::App* AddSearch(CLI::App& app, SearchRequest& request) {
  CLI::App& command = *app.add_subcommand("search", "Find the cheapest plan for given costs");
  command.footer(kSearchExamples);
  AddValue(command, "--field", "M", request.m,
           absl::StrCat("Invert in GF(2^M), for M from ", kMinDegree, " to ", kMaxDegree))
      ->required();
  const std::vector<CLI::Option*> numbers = {
      AddValue(command, "--multiply", "COST", request.multiply, "The cost of a multiplication"),
      AddValue(command, "--square", "COST", request.square, "The cost of a squaring"),
      AddValue(command, "--table-costs", "C1,C2,...", request.table_costs,
               "The cost of one look-up with 1, 2, ... tables. A plan has no more tables than this "
               "has costs"),
      AddValue(command, "--table-bytes", "N", request.table_bytes,
               "The size of one table (default: that with 8-bit blocks)")};
  CLI::Option* costs = AddCostSource(command, request.source, "Take the costs from a cost file");
  for (CLI::Option* number : numbers) costs->excludes(number);
  for (const char* name : {"--backend", "--use"}) command.get_option(name)->needs(costs);

  SearchOptions& options = request.options;
  AddModel(command, options.model);
  AddValue(command, "--max-bytes", "N", options.max_bytes, "The most memory for tables");
  AddValue(command, "--cost-per-byte", "COST", options.cost_per_byte,
           "Charge this for each byte of tables when choosing; the cost shown leaves it out");
  AddValue(command, "--max-states", "N", options.max_states,
           absl::StrCat("Give up beyond N states, of 24 bytes each (default: ", options.max_states,
                        ")"));
  command.add_flag("--json", request.json, "Print JSON");
  return &command;
}

CLI::App* AddFrontier(CLI::App& app, FrontierRequest& request) {
  CLI::App& command = *app.add_subcommand(
      "frontier", "Show the fastest plan for each amount of memory, predicted and measured");
  command.footer(kFrontierExamples);
  AddList(command, "--field", "M", request.fields, "Only GF(2^M); may be repeated");
  CLI::Option* costs =
      AddCostSource(command, request.source, "A cost file (default: measure the costs now)");
  AddValue(command, "--seconds", "S", request.seconds,
           absl::StrCat("How long to time each field (default: ", request.seconds, ")"));
  command.add_flag("--no-timing", request.no_timing, "Only search")->needs(costs);
  command.add_flag("--json", request.json, "Print JSON");
  CLI::Option* svg = AddValue(command, "--svg", "FILE", request.svg_path, "Also write a plot");
  CLI::Option* model = AddModel(command, request.model);
  command
      .add_flag("--compare-models", request.compare_models,
                "Show instead the plans of each model, in Markdown, with 8-bit tables "
                "where the use allows them")
      ->excludes(svg)
      ->excludes(model);
  return &command;
}

void AddScope(CLI::App& command, MeasureScope& scope) {
  AddList(command, "--field", "M", scope.fields, "Only GF(2^M); may be repeated");
  AddList(command, "--backend", "NAME", scope.backends,
          "The back end (default: the active one); may be repeated");
  AddValue(command, "--seconds", "S", scope.seconds,
           absl::StrCat("How long to measure the costs of each field on each back end (default: ",
                        scope.seconds, ")"));
}

CLI::App* AddMeasure(CLI::App& app, MeasureOptions& options) {
  CLI::App& command = *app.add_subcommand("measure", "Measure this machine, and write a cost file");
  command.footer(kMeasureExamples);
  AddScope(command, options.scope);
  AddValue(command, "--output", "FILE", options.output, "Where to (default: standard output)");
  return &command;
}

CLI::App* AddTune(CLI::App& app, TuneOptions& options) {
  CLI::App& command =
      *app.add_subcommand("tune", "Measure, search, time the best plans, and write a plans file");
  command.footer(kTuneExamples);
  AddScope(command, options.scope);
  AddValue(command, "--output", "FILE", options.output,
           "The plans file, whose other plans stay (default: invert/plans/tuned.json in the "
           "checkout of `bazel run`)");
  command.add_flag("--use", options.use, "Make later builds use the plans, through user.bazelrc");
  AddValue(command, "--max-bytes", "N", options.max_bytes,
           "The most memory for the tables of one plan");
  return &command;
}

absl::Status UsageError(const CLI::App& app, std::string_view problem) {
  std::string command = kProgram;
  if (problem.starts_with(command + ": ")) problem.remove_prefix(command.size() + 2);
  for (const CLI::App* chosen : app.get_subcommands()) command += " " + chosen->get_name();
  return absl::InvalidArgumentError(absl::StrCat(problem, "; see `", command, " --help`"));
}

// The arguments as CLI11 wants them. Left as it is, "--flag=" would take the next as its value.
std::vector<std::string> LastFirst(std::span<const char* const> arguments) {
  std::vector<std::string> list;
  for (const std::string_view argument : arguments) {
    const bool empty = argument.starts_with("--") && argument.find('=') == argument.size() - 1;
    list.emplace_back(argument.substr(0, argument.size() - empty));
    if (empty) list.emplace_back();
  }
  std::ranges::reverse(list);
  return list;
}

absl::Status Main(std::span<const char* const> argv) {
  if (argv.empty()) return absl::InvalidArgumentError("no arguments");
  if (absl::Status status = ReturnToUserDirectory(argv[0]); !status.ok()) return status;

  CLI::App app("Finds the fastest Itoh-Tsujii inversion in GF(2^m) for a machine.", kProgram);
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", absl::StrCat(kProgram, " ", kVersion), "Print the version");
  app.require_subcommand(0, 1);
  MeasureOptions measure;
  SearchRequest search;
  FrontierRequest frontier;
  TuneOptions tune;
  const CLI::App* measure_command = AddMeasure(app, measure);
  const CLI::App* search_command = AddSearch(app, search);
  const CLI::App* frontier_command = AddFrontier(app, frontier);
  const CLI::App* tune_command = AddTune(app, tune);
  app.footer(kExamples);

  try {
    app.parse(LastFirst(argv.subspan(1)));
  } catch (const CLI::CallForHelp&) {
    return PrintResult(app.help());
  } catch (const CLI::CallForVersion& version) {
    return PrintResult(absl::StrCat(version.what(), "\n"));
  } catch (const CLI::Error& error) {
    return UsageError(app, error.what());
  }

  if (measure_command->parsed()) return RunMeasure(measure);
  if (search_command->parsed()) return RunSearch(search);
  if (frontier_command->parsed()) return RunFrontier(frontier);
  if (tune_command->parsed()) return RunTune(tune);
  return UsageError(app, "no command given");
}

}  // namespace
}  // namespace curvesum::optimizer

int main(int argc, char** argv) {
  const absl::Status status = curvesum::optimizer::Main({argv, argv + argc});
  if (status.ok()) return 0;
  absl::FPrintF(stderr, "%s: %s\n", curvesum::optimizer::kProgram,
                curvesum::Printable(status.message()));
  return 2;
}
