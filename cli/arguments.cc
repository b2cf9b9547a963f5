// The only file that sees CLI11, which is slow to compile and reports by exceptions.

#include "curvesum/cli/arguments.h"

#include <algorithm>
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
#include "curvesum/bazel/version.h"
#include "curvesum/cli/input/file_source.h"
#include "curvesum/cli/input/options.h"
#include "curvesum/cli/requests.h"

namespace curvesum::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  curvesum digest old.log new.log        equal digests mean the same lines
  seq 1000 | shuf | curvesum digest      the order does not matter
  curvesum digest part-* | curvesum merge
  curvesum digest --help

Exit status: 0 on success, 2 on any error.)";

constexpr const char* kDigestExamples = R"(Examples:
  curvesum digest old.log new.log
  curvesum digest --total --domain orders part-*
  find . -print0 | curvesum digest --format nul
  gzip -dc events.gz | curvesum digest --json)";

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

// An option with one value. `read` stores it, and returns what is wrong with it, if anything.
template <typename Read>
CLI::Option* AddValue(CLI::App& command, const char* name, const char* help, Read read) {
  return command.add_option(name)->description(help)->check(
      [read](const std::string& value) { return read(Unguard(value)); });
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

CLI::Option* AddText(CLI::App& command, const char* name, const char* help, std::string& text) {
  return AddValue(command, name, help,
                  [&text](const std::string& value) -> std::string {
                    text = value;
                    return "";
                  })
      ->type_name("TEXT");
}

void AddInputs(CLI::App& command, InputRequest& request) {
  AddList(command, "FILE", "With none, or -, standard input", request.paths)->type_name("");
  // CLI11 ends a command at "--" unless an operand is still missing. This hidden one always is.
  command.add_option("unfilled")->group("");
  command.final_callback([&request] {
    if (request.paths.empty()) request.paths.emplace_back(kStandardInput);
  });
  AddValue(command, "--suite", "The curve and hash (default: gls254-blake3); `info` lists them",
           [&request](const std::string& value) -> std::string {
             const absl::StatusOr<Suite> suite = Suite::FromName(value);
             request.suite = suite.value_or(Suite());
             return std::string(suite.status().message());
           })
      ->type_name("NAME");
  InputOptions& input = request.input;
  AddValue(
      command, "--format",
      "What an element is: a line (the default), bytes ended by a NUL, or a line of hex digits",
      [&](const std::string& value) -> std::string {
        const auto* name = std::ranges::find(kFormatNames, value);
        if (name == kFormatNames.end()) {
          return absl::StrCat("'", value, "' is not one of ", absl::StrJoin(kFormatNames, ", "));
        }
        input.format = static_cast<Format>(name - kFormatNames.begin());
        request.format_given = true;
        return "";
      })
      ->type_name(absl::StrJoin(kFormatNames, "|"));
  command.add_flag("--raw", input.raw,
                   "Take the bytes as they are: keep CRs and a byte order mark, and do not look "
                   "for compression");
  command.add_flag("--skip-blank", input.skip_blank, "Leave out empty elements");
}

CLI::App* AddDigest(CLI::App& app, DigestRequest& request) {
  CLI::App& command = *app.add_subcommand("digest", "Print the digest of each file's elements");
  command.footer(kDigestExamples);
  AddInputs(command, request);
  AddText(command, "--domain", "Up to 200 bytes that set these digests apart from other uses",
          request.domain);
  command.add_flag("--total", request.total, "Print one digest for all the files");
  command.add_flag("--json", request.json, "Print JSON, with the element count and the flags");
  AddValue(command, "--threads", "Use at most N threads (default: the usable cores)",
           [&](const std::string& value) -> std::string {
             int& threads = request.threads.emplace();
             if (absl::SimpleAtoi(value, &threads) && threads >= 1) return "";
             return absl::StrCat("expected a number from 1 to 2147483647, not '", value, "'");
           })
      ->type_name("N");
  return &command;
}

CLI::App* AddPoint(CLI::App& app, PointRequest& request) {
  CLI::App& command = *app.add_subcommand("point", "Hash each element to a curve point");
  command.footer(kPointExamples);
  AddInputs(command, request);
  AddText(command, "--dst", "1 to 255 bytes that name your application and the suite", request.dst)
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

absl::Status UsageError(const CLI::App& app, std::string problem) {
  std::erase(problem, kGuard);
  if (problem.starts_with(app.get_name() + ": ")) problem.erase(0, app.get_name().size() + 2);
  std::string command = app.get_name();
  for (const CLI::App* chosen : app.get_subcommands()) command += " " + chosen->get_name();
  return absl::InvalidArgumentError(absl::StrCat(problem, "; see `", command, " --help`"));
}

}  // namespace

absl::StatusOr<Request> ParseArguments(std::span<const char* const> arguments) {
  CLI::App app("Checksums that ignore the order of lines, and can be added and subtracted.",
               "curvesum");
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version", absl::StrCat("curvesum ", kVersion), "Print the version");
  app.require_subcommand(0, 1);

  DigestRequest digest;
  PointRequest point;
  MergeRequest merge;
  InfoRequest info;
  const CLI::App* digest_command = AddDigest(app, digest);
  const CLI::App* point_command = AddPoint(app, point);
  const CLI::App* merge_command = AddMerge(app, merge);
  const CLI::App* info_command = AddInfo(app, info);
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

  if (digest_command->parsed()) return digest;
  if (point_command->parsed()) return point;
  if (merge_command->parsed()) return merge;
  if (info_command->parsed()) return info;
  return UsageError(app, "no command given");
}

}  // namespace curvesum::cli
