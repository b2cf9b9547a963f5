#include "curvesum/cli/arguments/arguments.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/version.h"
#include "curvesum/cli/arguments/diff_arguments.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/cli/arguments/input_flags.h"
#include "curvesum/cli/arguments/keyed_arguments.h"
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
  curvesum digest old.log new.log        equal digests mean the same lines
  seq 1000 | shuf | curvesum digest      the order does not matter
  curvesum digest --format csv a.csv b.csv.gz
  curvesum digest part-* | curvesum merge
  curvesum digest --help

Exit status: 0 on success, 1 on a mismatch, 2 on any error.)";

constexpr const char* kDigestExamples = R"(Examples:
  curvesum digest old.log new.log
  curvesum digest --total --domain orders part-*
  find . -print0 | curvesum digest --format nul
  curvesum digest --format csv --type price=number old.csv new.csv.gz
  curvesum digest --format csv --json --per-column t.csv > t.json
  curvesum digest --json postgresql://user@host/shop > shop.json
  curvesum digest --format tree /mnt/backup)";

constexpr const char* kCheckExamples = R"(Examples:
  curvesum digest *.log > SUMS; curvesum check SUMS
  curvesum digest --format csv --json --per-column old.csv > t.json
  curvesum check --against new.csv t.json
  curvesum check --against postgresql://user@replica/shop shop.json
  psql -c 'COPY t TO STDOUT (HEADER)' | curvesum check --against - --format pgtext t.json)";

constexpr const char* kCompletionExamples = R"(Examples:
  source <(curvesum completion bash)    in ~/.bashrc
  source <(curvesum completion zsh)     in ~/.zshrc, after compinit
  curvesum completion fish | source     in config.fish)";

constexpr const char* kPointExamples = R"(Examples:
  echo hello | curvesum point --dst MYAPP-V1-gls254-blake3
  curvesum point --suite K-283 --dst MYAPP-V1-sect283k1-blake3 --format hex keys.hex

A point is no pseudonym, since anybody can compute it from a guess: see `keygen` for that.
On a table it hashes each row's record, which includes the names of the columns.)";

constexpr const char* kMergeExamples = R"(Examples:
  curvesum digest part-* | curvesum merge
  curvesum merge "$stored" "$inserted" --subtract "$deleted")";

void AddDigest(CLI::App& app, DigestRequest& request) {
  CLI::App& command =
      *app.add_subcommand("digest", "Print the digest of each file's lines or rows");
  command.footer(kDigestExamples);
  AddInputs(command, "SOURCE", request);
  AddSuite(command, request.suite);
  AddFlag(command, "domain", request.flags);
  AddThreads(command, request.threads);
  command.add_flag("--total", request.total, "Print one digest for all the files");
  command.add_flag("--json", request.json,
                   "Print JSON, with the counts and the flags, which `check` replays");
  command.add_flag("--per-column", request.per_column, "Add a digest of each column")
      ->group(kTableFlags);
}

void AddCheck(CLI::App& app, CheckRequest& request) {
  CLI::App& command = *app.add_subcommand("check", "Compare files with the output of `digest`");
  command.footer(kCheckExamples);
  AddInputs(command, "MANIFEST", request);
  AddFlag(command, "domain", request.flags);
  AddThreads(command, request.threads);
  AddValue(
      command, "--against", "SOURCE",
      "Read this source, or - for standard input, in place of the one that the manifest names. "
      "The input flags then describe it, and override the manifest's",
      Into(request.against));
  command.add_flag("--json", request.json, "Print one JSON object for each digest");
  command.add_flag("--quiet", request.quiet, "Print no OK lines");
  command.add_flag("--status", request.status, "Print nothing but errors; the exit status tells");
  command.add_flag("--ignore-missing", request.ignore_missing, "Pass over files that do not exist");
  command.add_flag("--strict",
                   "For scripts made for sha256sum: a malformed line is always an error");
  command.add_flag("-w,--warn", "Likewise: a malformed line is always reported");
}

void AddPoint(CLI::App& app, PointRequest& request) {
  CLI::App& command = *app.add_subcommand("point", "Hash each element to a curve point");
  command.footer(kPointExamples);
  AddInputs(command, "SOURCE", request);
  AddSuite(command, request.suite);
  AddValue(command, "--dst", "TEXT", "1 to 255 bytes that name your application and the suite",
           Into(request.dst))
      ->required();
  command.add_flag("--nonuniform", request.nonuniform,
                   "Use encode_to_curve, which is faster but no random oracle");
}

void AddMerge(CLI::App& app, MergeRequest& request) {
  CLI::App& command = *app.add_subcommand("merge", "Add and subtract digests");
  command.footer(kMergeExamples);
  AddList(command, "DIGEST", "With none, the lines of `curvesum digest` on standard input",
          request.add)
      ->type_name("");
  AddList(command, "--subtract", "Take away this digest's elements; may be repeated",
          request.subtract)
      ->allow_extra_args(false)
      ->type_name("DIGEST");
}

void AddInfo(CLI::App& app, InfoRequest& request) {
  CLI::App& command = *app.add_subcommand("info", "Show the version, back ends and suites");
  command.footer("CURVESUM_BACKEND=name in the environment forces a back end.");
  command.add_flag("--json", request.json, "Print JSON");
}

void AddCompletion(CLI::App& app, std::string& shell) {
  CLI::App& command = *app.add_subcommand("completion", "Print a completion script for a shell");
  command.footer(kCompletionExamples);
  AddValue(
      command, "SHELL", absl::StrJoin(kShells, "|"), "bash, zsh or fish",
      [&shell](const std::string& value) {
        shell = value;
        if (std::ranges::count(kShells, value) != 0) return absl::OkStatus();
        return absl::InvalidArgumentError(absl::StrCat("'", value, "' is not bash, zsh or fish"));
      })
      ->required();
}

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
    (option->get_positional() ? command.operands : command.flags.emplace_back()) = std::move(flag);
  }
  for (const CLI::App* step : app.get_subcommands({})) command.steps.push_back(Describe(*step));
  return command;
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

bool NamesADatabase(const InputRequest& request) {
  return std::ranges::any_of(request.paths, input::Dataset::NamesADatabase);
}

template <typename Chosen>
absl::StatusOr<Request> Checked(const CLI::App& app, Chosen request) {
  // A database has its own format, so the flags are checked as each source is opened.
  const absl::Status status = NamesADatabase(request) ? absl::OkStatus() : request.flags.Validate();
  if (!status.ok()) return UsageError(app, std::string(status.message()));
  return request;
}

}  // namespace

absl::StatusOr<Request> ParseArguments(std::span<const char* const> arguments) {
  CLI::App app("Checksums that ignore the order of rows, and can be added and subtracted",
               "curvesum");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", absl::StrCat("curvesum ", kVersion), "Print the version");
  app.require_subcommand(0, 1);

  DigestRequest digest;
  CheckRequest check;
  PointRequest point;
  MergeRequest merge;
  InfoRequest info;
  std::string shell;
  SketchRequest sketch;
  // Declaring flags takes a good part of a short run, so a command that reads data gets only its
  // own.
  const std::string_view first = arguments.empty() ? "" : arguments.front();
  const bool all =
      std::ranges::count(
          std::to_array<std::string_view>({"diff", "sketch", "digest", "check", "point"}), first) ==
      0;
  std::optional<DiffArguments> diff;
  if (all || first == "diff") diff.emplace(app);
  if (all || first == "sketch") AddSketch(app, sketch);
  if (all || first == "digest") AddDigest(app, digest);
  if (all || first == "check") AddCheck(app, check);
  if (all || first == "point") AddPoint(app, point);
  std::optional<KeyedArguments> keyed;
  if (all) {
    keyed.emplace(app);
    AddMerge(app, merge);
    AddInfo(app, info);
    AddCompletion(app, shell);
    app.add_subcommand("manual", "Print the manual page, in roff")
        ->footer("Example:\n  curvesum manual | man -l -");
    app.add_subcommand("remote",
                       "Serve a diff on standard input and output; ssh:// sources run this");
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
    return TextRequest{app.help()};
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

  if (digest.per_column && !digest.flags.options().is_table() &&
      !std::ranges::all_of(digest.paths, input::Dataset::NamesADatabase)) {
    return UsageError(app, "--per-column needs --format csv or another format of tables");
  }
  const auto chosen = [&](std::string_view name) {
    const std::vector<CLI::App*> commands = app.get_subcommands();
    return !commands.empty() && commands.front()->get_name() == name;
  };
  if (diff && diff->parsed()) {
    absl::StatusOr<DiffRequest> request = diff->Finish();
    if (!request.ok()) return UsageError(app, std::string(request.status().message()));
    return *std::move(request);
  }
  if (keyed && keyed->parsed()) {
    absl::StatusOr<Request> request = keyed->Finish();
    return request.ok() ? request : UsageError(app, std::string(request.status().message()));
  }
  if (chosen("sketch")) return sketch;
  if (chosen("remote")) return RemoteRequest();
  if (chosen("digest")) return Checked(app, std::move(digest));
  // With --against the format may be the manifest's, so the flags are checked later.
  if (check.against) return check;
  if (chosen("check")) return Checked(app, std::move(check));
  if (chosen("point")) return Checked(app, std::move(point));
  if (chosen("merge")) return merge;
  if (chosen("info")) return info;
  if (chosen("completion")) return TextRequest{CompletionScript(UsageOf(app), shell)};
  if (chosen("manual")) return TextRequest{ManualPage(UsageOf(app))};
  return UsageError(app, "no command given");
}

}  // namespace curvesum::cli
