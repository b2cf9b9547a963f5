// The only file that sees CLI11, which is slow to compile and reports by exceptions.

#include "curvesum/cli/arguments.h"

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "curvesum/bazel/version.h"
#include "curvesum/cli/flag_values.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/requests.h"
#include "curvesum/cli/usage.h"

namespace curvesum::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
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
  curvesum digest --format csv --json --per-column t.csv > t.json)";

constexpr const char* kCheckExamples = R"(Examples:
  curvesum digest *.log > SUMS; curvesum check SUMS
  curvesum digest --format csv --json --per-column < old.csv > t.json
  curvesum check t.json < new.csv)";

constexpr const char* kCompletionExamples = R"(Examples:
  source <(curvesum completion bash)    in ~/.bashrc
  source <(curvesum completion zsh)     in ~/.zshrc, after compinit
  curvesum completion fish | source     in config.fish)";

constexpr const char* kTableFlags = "Tables (csv and pgtext)";

constexpr const char* kPointExamples = R"(Examples:
  echo hello | curvesum point --dst MYAPP-V1-gls254-blake3
  curvesum point --suite K-283 --dst MYAPP-V1-sect283k1-blake3 --format hex keys.hex)";

constexpr const char* kMergeExamples = R"(Examples:
  curvesum digest part-* | curvesum merge
  curvesum merge "$stored" "$inserted" --subtract "$deleted")";

// CLI11 reads meaning into some arguments: "[a,b]" is a list, "[[aa]]" is "[a]", "{}" is no value,
// "++" ends a command, and "--domain=" takes the next argument. File names and domains must keep
// their bytes, so an argument with such an ending is parsed with one more byte, the guard.
constexpr char kGuard = '\x01';

std::string Guard(std::string argument) {
  if (!argument.empty() && (argument.back() == kGuard ||
                            std::string_view("]}+=%").find(argument.back()) != std::string::npos)) {
    argument += kGuard;
  }
  return argument;
}

std::string Unguard(std::string value) {
  if (value.ends_with(kGuard)) value.pop_back();
  return value;
}

// Stores a value, or says what is wrong with it.
using ReadValue = std::function<absl::Status(const std::string&)>;

// An option with one value, which the help calls `value_name`. That may list the choices as a|b|c.
CLI::Option* AddValue(CLI::App& command, const char* name, const std::string& value_name,
                      const char* help, const ReadValue& read) {
  return command.add_option(name)
      ->description(help)
      ->type_name(value_name)
      ->check(
          [read](const std::string& value) { return std::string(read(Unguard(value)).message()); });
}

template <typename Text>
ReadValue Into(Text& text) {
  return [&text](const std::string& value) {
    text = value;
    return absl::OkStatus();
  };
}

// An option that may be repeated, or the operands.
CLI::Option* AddList(CLI::App& command, const char* name, const char* help,
                     std::vector<std::string>& values) {
  return command.add_option_function<std::vector<std::string>>(
      name,
      [&values](const std::vector<std::string>& guarded) {
        for (const std::string& value : guarded) values.push_back(Unguard(value));
      },
      help);
}

void AddTableFlags(CLI::App& command, TableOptions& table) {
  const auto once = [&](const char* name, const char* value_name, const char* help,
                        const ReadValue& read) {
    return AddValue(command, name, value_name, help, read)->group(kTableFlags);
  };
  const auto repeated = [&](auto... arguments) { once(arguments...)->take_all(); };
  const auto flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag(name, value, help)->group(kTableFlags);
  };
  const auto by = [](auto read, auto& target) -> ReadValue {
    return [read, &target](const std::string& value) { return read(value, target); };
  };
  once("--delimiter", "C",
       "What separates cells: one character, or \\t (default: as in the header; in pgtext, a tab)",
       by(ReadDelimiter, table));
  flag("--no-header", table.no_header, "The first row is data; the columns are named 1, 2, ...");
  once("--skip-rows", "N", "Ignore the first N lines, such as a title", by(ReadSkipRows, table));
  flag("--allow-empty", table.allow_empty, "Accept a table with no rows");
  repeated("--columns", "A,B", "Use only these columns", by(ReadNames, table.columns));
  repeated("--exclude-columns", "A,B", "Leave out these columns",
           by(ReadNames, table.exclude_columns));
  repeated("--rename", "OLD=NEW", "Give a column another name; may be repeated",
           by(ReadRename, table));
  repeated("--type", "COLUMN=TYPE",
           "Read a column as number, bool, date, timestamp or hex, so that its spelling does not "
           "matter; may be repeated",
           by(ReadType, table));
  once("--null", "TEXT",
       "The unquoted text that means NULL (default: an empty cell; in pgtext, \\N)",
       Into(table.null));
  flag("--empty-as-null", table.empty_as_null, "Take every empty value as NULL");
}

void AddInputs(CLI::App& command, const char* operands, InputRequest& request) {
  AddList(command, operands, "With none, or -, standard input", request.paths)->type_name("");
  // CLI11 ends a command at "--" unless an operand is still missing. This hidden one always is.
  command.add_option("unfilled")->group("");
  command.final_callback([&request] {
    if (request.paths.empty()) request.paths.emplace_back(kStandardInput);
  });
  InputOptions& input = request.recipe.input;
  AddValue(command, "--format", absl::StrJoin(kFormatNames, "|"),
           "What an element is: a line (the default), bytes ended by a NUL, a line of hex digits, "
           "or a row of CSV or of PostgreSQL's COPY text",
           [&](const std::string& value) {
             const absl::StatusOr<Format> format = FormatNamed(value);
             input.format = format.value_or(Format());
             request.format_given = true;
             return format.status();
           });
  command.add_flag("--raw", input.raw,
                   "Take the bytes as they are: do not unpack, and keep a byte order mark and the "
                   "CRs of lines");
  command.add_flag("--skip-blank", input.skip_blank, "Leave out empty lines and all-empty rows");
  AddTableFlags(command, input.table);
}

void AddSuite(CLI::App& command, Suite& suite) {
  AddValue(command, "--suite", "SUITE",
           "The curve and hash (default: gls254-blake3); `info` lists them",
           [&suite](const std::string& value) {
             const absl::StatusOr<Suite> named = Suite::FromName(value);
             suite = named.value_or(Suite());
             return named.status();
           });
}

void AddDomainAndThreads(CLI::App& command, std::string& domain, std::optional<int>& threads) {
  AddValue(command, "--domain", "TEXT",
           "Up to 200 bytes that set these digests apart from other uses", Into(domain));
  AddValue(command, "--threads", "N", "Use at most N threads (default: the usable cores)",
           [&threads](const std::string& value) {
             if (absl::SimpleAtoi(value, &threads.emplace()) && threads >= 1)
               return absl::OkStatus();
             return absl::InvalidArgumentError(
                 absl::StrCat("expected a number from 1 to 2147483647, not '", value, "'"));
           });
}

CLI::App* AddDigest(CLI::App& app, DigestRequest& request) {
  CLI::App& command =
      *app.add_subcommand("digest", "Print the digest of each file's lines or rows");
  command.footer(kDigestExamples);
  AddInputs(command, "FILE", request);
  AddSuite(command, request.suite);
  AddDomainAndThreads(command, request.recipe.domain, request.threads);
  command.add_flag("--total", request.total, "Print one digest for all the files");
  command.add_flag("--json", request.json,
                   "Print JSON, with the counts and the flags, which `check` replays");
  command.add_flag("--per-column", request.per_column, "Add a digest of each column")
      ->group(kTableFlags);
  return &command;
}

CLI::App* AddCheck(CLI::App& app, CheckRequest& request) {
  CLI::App& command = *app.add_subcommand("check", "Compare files with the output of `digest`");
  command.footer(kCheckExamples);
  AddInputs(command, "MANIFEST", request);
  AddDomainAndThreads(command, request.recipe.domain, request.threads);
  command.add_flag("--quiet", request.quiet, "Print no OK lines");
  command.add_flag("--status", request.status, "Print nothing but errors; the exit status tells");
  command.add_flag("--ignore-missing", request.ignore_missing, "Pass over files that do not exist");
  return &command;
}

CLI::App* AddPoint(CLI::App& app, PointRequest& request) {
  CLI::App& command = *app.add_subcommand("point", "Hash each element to a curve point");
  command.footer(kPointExamples);
  AddInputs(command, "FILE", request);
  AddSuite(command, request.suite);
  AddValue(command, "--dst", "TEXT", "1 to 255 bytes that name your application and the suite",
           Into(request.dst))
      ->required();
  command.add_flag("--nonuniform", request.nonuniform,
                   "Use encode_to_curve, which is faster but no random oracle");
  return &command;
}

CLI::App* AddMerge(CLI::App& app, MergeRequest& request) {
  CLI::App& command = *app.add_subcommand("merge", "Add and subtract digests");
  command.footer(kMergeExamples);
  AddList(command, "DIGEST", "With none, the lines of `curvesum digest` on standard input",
          request.add)
      ->type_name("");
  AddList(command, "--subtract", "Take away this digest's elements; may be repeated",
          request.subtract)
      ->allow_extra_args(false)
      ->type_name("DIGEST");
  return &command;
}

CLI::App* AddInfo(CLI::App& app, InfoRequest& request) {
  CLI::App& command = *app.add_subcommand("info", "Show the version, back ends and suites");
  command.footer("CURVESUM_BACKEND=name in the environment forces a back end.");
  command.add_flag("--json", request.json, "Print JSON");
  return &command;
}

CLI::App* AddCompletion(CLI::App& app, std::string& shell) {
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
  return &command;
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
  return command;
}

Usage UsageOf(const CLI::App& app) {
  Usage usage = {Describe(app), {}};
  for (const CLI::App* command : app.get_subcommands({}))
    usage.commands.push_back(Describe(*command));
  return usage;
}

absl::Status UsageError(const CLI::App& app, std::string problem) {
  std::erase(problem, kGuard);
  if (problem.starts_with(app.get_name() + ": ")) problem.erase(0, app.get_name().size() + 2);
  std::string command = app.get_name();
  for (const CLI::App* chosen : app.get_subcommands()) command += " " + chosen->get_name();
  return absl::InvalidArgumentError(absl::StrCat(problem, "; see `", command, " --help`"));
}

template <typename Chosen>
absl::StatusOr<Request> Checked(const CLI::App& app, Chosen request) {
  const absl::Status status = CheckOptions(request.recipe.input);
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
  const CLI::App* digest_command = AddDigest(app, digest);
  const CLI::App* check_command = AddCheck(app, check);
  const CLI::App* point_command = AddPoint(app, point);
  const CLI::App* merge_command = AddMerge(app, merge);
  const CLI::App* info_command = AddInfo(app, info);
  const CLI::App* completion_command = AddCompletion(app, shell);
  const CLI::App* manual_command = app.add_subcommand("manual", "Print the manual page, in roff")
                                       ->footer("Example:\n  curvesum manual | man -l -");
  app.footer(kExamples);

  std::vector<std::string> last_first(arguments.size());
  std::ranges::transform(arguments, last_first.rbegin(), Guard);
  try {
    app.parse(std::move(last_first));
  } catch (const CLI::CallForHelp&) {
    return TextRequest{app.help()};
  } catch (const CLI::CallForVersion& version) {
    return TextRequest{absl::StrCat(version.what(), "\n")};
  } catch (const CLI::Error& error) {
    return UsageError(app, error.what());
  }

  if (digest.per_column && !digest.recipe.input.is_table()) {
    return UsageError(app, "--per-column needs --format csv or --format pgtext");
  }
  if (digest_command->parsed()) return Checked(app, std::move(digest));
  if (check_command->parsed()) return Checked(app, std::move(check));
  if (point_command->parsed()) return Checked(app, std::move(point));
  if (merge_command->parsed()) return merge;
  if (info_command->parsed()) return info;
  if (completion_command->parsed()) return TextRequest{CompletionScript(UsageOf(app), shell)};
  if (manual_command->parsed()) return TextRequest{ManualPage(UsageOf(app))};
  return UsageError(app, "no command given");
}

}  // namespace curvesum::cli
