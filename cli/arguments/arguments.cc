#include "curvesum/cli/arguments/arguments.h"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/version.h"
#include "curvesum/cli/arguments/command_table.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/cli/arguments/input_flags.h"
#include "curvesum/cli/arguments/requests.h"
#include "curvesum/cli/arguments/usage.h"
#include "curvesum/input/dataset.h"
#include "curvesum/input/engines/url_text.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/file.h"
#include "curvesum/input/storage/names.h"

namespace curvesum::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  curvesum diff old.csv new.csv          which rows differ, in any order
  curvesum diff mysql://user@old/shop postgresql://user@new/shop
  curvesum diff --live --sql repair.sql postgresql://primary/shop postgresql://replica/shop
  curvesum pseudonymise --key-file 2026.key --column email --output safe.csv users.csv
  curvesum digest old.log new.log        equal digests mean the same lines
  seq 1000 | shuf | curvesum digest      the order does not matter
  curvesum digest --format csv a.csv b.csv.gz
  curvesum digest part-* | curvesum merge
  curvesum digest --help

Exit status: 0 on success, 1 on a mismatch, 2 on any error.)";

CommandUsage Describe(const CLI::App& app) {
  CommandUsage command = {app.get_name(), app.get_description(), app.get_footer(), {}, {}};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    FlagUsage flag = {option->get_single_name(), option->get_description(), {}, {}};
    if (option->get_items_expected_max() != 0) flag.value = option->get_type_name();
    if (flag.value.find('|') != std::string::npos) flag.choices = absl::StrSplit(flag.value, '|');
    if (flag.value == "SUITE") {
      for (const Suite suite : Suite::All()) flag.choices.emplace_back(suite.name());
    }
    if (!option->get_positional()) {
      command.flags.push_back(std::move(flag));
    } else if (command.operands.name.empty()) {
      command.operands = std::move(flag);
    } else {
      absl::StrAppend(&command.operands.name, " ", flag.name);
      absl::StrAppend(&command.operands.help, ". ", flag.help);
    }
  }
  for (const CLI::App* step : app.get_subcommands({})) command.steps.push_back(Describe(*step));
  return command;
}

const CLI::App& ForHelp(CLI::App& app) {
  for (CLI::App* command : app.get_subcommands({})) {
    for (CLI::Option* option : command->get_options()) {
      if (option->get_group() == kHiddenFlags) option->group("");
    }
  }
  return app;
}

Usage UsageOf(const CLI::App& app) {
  Usage usage = {Describe(app), {}};
  usage.commands.swap(usage.program.steps);
  return usage;
}

absl::Status UsageError(const CLI::App& app, std::string problem) {
  std::erase(problem, kGuard);
  if (problem.starts_with(app.get_name() + ": ")) problem.erase(0, app.get_name().size() + 2);
  std::string command = app.get_name();
  for (const CLI::App* chosen = &app; !chosen->get_subcommands().empty();) {
    chosen = chosen->get_subcommands().front();
    command += " " + chosen->get_name();
  }
  return absl::InvalidArgumentError(absl::StrCat(problem, "; see `", command, " --help`"));
}

// What CLI11 did not expect. A value is never quoted, since it may be a password.
std::string Unexpected(const CLI::App& app) {
  const std::vector<std::string> extras = app.remaining(/*recurse=*/true);
  const auto flag = std::ranges::find_if(extras, [](std::string_view extra) {
    return extra.starts_with('-') && extra != "-" && extra != "--";
  });
  if (flag != extras.end()) {
    const size_t end = flag->starts_with("--") ? flag->find_first_of("=: ") : 2;
    return "there is no flag " + flag->substr(0, end);
  }
  if (extras.empty() || !app.get_subcommands().empty()) return "there are too many arguments";
  return "there is no command " + input::InputName(extras.front());
}

// Unquoted, `password = x` is three names, and a message for each would give it away.
bool SplitsAPassword(std::span<const char* const> arguments) {
  return std::ranges::adjacent_find(arguments, [](std::string_view name, const std::string& next) {
           return input::EndsInSecretName(name) && (name.ends_with('=') || next.starts_with('=')) &&
                  !next.starts_with('-') && input::IsMissing(next) &&
                  !input::Dataset::NamesADatabase(next);
         }) != arguments.end();
}

// These complete a request that has been parsed, and say what is wrong with it.
absl::Status Finish(DiffRequest& request) {
  if (request.config && std::ranges::count(request.sources, "") != 0)
    return absl::InvalidArgumentError("the name of a source is empty");
  if (request.sources.size() == 2 || (request.sources.empty() && request.config))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("diff takes two sources, not ", request.sources.size()));
}

template <typename Kind>
absl::Status Finish(Kind& request) {
  if constexpr (std::derived_from<Kind, InputRequest>) {
    if (request.paths.empty()) request.paths.emplace_back(input::kStandardInput);
    const size_t databases = std::ranges::count_if(request.paths, input::Dataset::NamesADatabase);
    // The flags are checked later if the format is a database's, the manifest's or a file's own.
    bool format_is_known = databases == 0 && !std::same_as<Kind, SketchRequest>;
    if constexpr (std::same_as<Kind, CheckRequest>) format_is_known &= !request.against;
    if constexpr (std::same_as<Kind, DigestRequest>) {
      if (request.per_column && !request.flags.options().is_table() &&
          databases < request.paths.size())
        return absl::InvalidArgumentError(
            "--per-column needs --format csv or another format of tables");
    }
    if constexpr (std::same_as<Kind, PseudonymiseRequest>) {
      if (request.key_file.has_value() + request.server.has_value() + request.token.has_value() !=
          1)
        return absl::InvalidArgumentError("pass one of --key-file, --server and --token");
      if (request.retry_for > 86'400)
        return absl::InvalidArgumentError("--retry-for is at most 86400");
    }
    if constexpr (std::derived_from<Kind, ColumnsRequest>) {
      if (request.paths.size() == 1) return absl::OkStatus();
      return absl::InvalidArgumentError(
          absl::StrCat(std::same_as<Kind, PseudonymiseRequest> ? "pseudonymise" : "intersect",
                       " takes one source, not ", request.paths.size(),
                       request.columns.empty() ? "" : ", and each column needs its own --column"));
    }
    if (format_is_known) return request.flags.Validate();
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Request> ParseArguments(std::span<const char* const> arguments) {
  CLI::App app("Compare, repair and pseudonymise data, with a fast elliptic-curve hash",
               "curvesum");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", absl::StrCat("curvesum ", kVersion), "Print the version");
  app.require_subcommand(0, 1);

  // Declaring flags takes a good part of a short run, so a command gets only its own.
  std::string_view first = arguments.empty() ? "" : arguments.front();
  const auto aliased = std::ranges::find(Commands(), first, &Command::alias);
  if (!first.empty() && aliased != Commands().end()) first = aliased->name;
  const bool all = first == "completion" || first == "manual" ||
                   std::ranges::none_of(Commands(), [&](const Command& each) {
                     return each.name == first && each.step_of.empty();
                   });
  std::map<const CLI::App*, Request> requests;
  for (const Command& each : Commands()) {
    if (!all && first != (each.step_of.empty() ? each.name : each.step_of)) continue;
    CLI::App& parent = each.step_of.empty() ? app : *app.get_subcommand(std::string(each.step_of));
    CLI::App& command = *parent.add_subcommand(each.name, each.help)->footer(each.footer);
    if (!each.alias.empty()) command.alias(std::string(each.alias));
    if (each.declare != nullptr) each.declare(command, requests[&command]);
  }
  app.footer(kExamples);

  if (SplitsAPassword(arguments))
    return UsageError(app,
                      "a password stands apart from its URL; write password=TEXT with no spaces");
  std::vector<std::string> last_first(arguments.size());
  std::ranges::transform(arguments, last_first.rbegin(), Guard);
  try {
    app.parse(std::move(last_first));
  } catch (const CLI::CallForHelp&) {
    return TextRequest{ForHelp(app).help()};
  } catch (const CLI::CallForVersion& version) {
    return TextRequest{absl::StrCat(version.what(), "\n")};
  } catch (const CLI::ExtrasError&) {
    return UsageError(app, Unexpected(app));
  } catch (const CLI::Error& error) {
    // The message may quote any argument.
    std::string problem = error.what();
    for (const std::string_view argument : arguments) {
      for (const std::string_view text : {argument, argument.substr(argument.find('=') + 1)})
        absl::StrReplaceAll({{text, input::WithoutSecrets(text)}}, &problem);
    }
    return UsageError(app, std::move(problem));
  }

  const CLI::App* chosen = &app;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  const std::string& name = chosen->get_name();
  if (name == "manual") return TextRequest{ManualPage(UsageOf(ForHelp(app)))};
  if (chosen == &app) return UsageError(app, "no command given");
  if (!requests.contains(chosen))
    return UsageError(app, name == "key" ? "key needs a step: public or token"
                                         : "intersect needs a step: ask, answer or finish");
  Request& request = requests[chosen];
  if (name == "completion")
    return TextRequest{
        CompletionScript(UsageOf(ForHelp(app)), std::get<TextRequest>(request).text)};
  const absl::Status status = std::visit([](auto& kind) { return Finish(kind); }, request);
  if (!status.ok()) return UsageError(app, std::string(status.message()));
  return std::move(request);
}

}  // namespace curvesum::cli
