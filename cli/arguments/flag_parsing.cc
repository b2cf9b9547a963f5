#include "curvesum/cli/arguments/flag_parsing.h"

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "curvesum/input/options/flag_values.h"

namespace curvesum::cli {
namespace {

std::string Unguard(std::string value) {
  if (value.ends_with(kGuard)) value.pop_back();
  return value;
}

}  // namespace

std::string Guard(std::string argument) {
  if (!argument.empty() && (argument.back() == kGuard ||
                            std::string_view("]}+=%").find(argument.back()) != std::string::npos)) {
    argument += kGuard;
  }
  return argument;
}

ReadValue IntoCount(std::optional<uint64_t>& count) {
  return [&count](const std::string& value) { return input::ReadWord(value, count.emplace()); };
}

CLI::Option* AddValue(CLI::App& command, const std::string& name, const std::string& value_name,
                      const char* help, const ReadValue& read) {
  return command.add_option(name)
      ->description(help)
      ->type_name(value_name)
      ->check(
          [read](const std::string& value) { return std::string(read(Unguard(value)).message()); });
}

CLI::Option* AddList(CLI::App& command, const char* name, const char* help,
                     std::vector<std::string>& values) {
  return command.add_option_function<std::vector<std::string>>(
      name,
      [&values](const std::vector<std::string>& guarded) {
        for (const std::string& value : guarded) values.push_back(Unguard(value));
      },
      help);
}

void AddOperands(CLI::App& command, const char* name, const char* help,
                 std::vector<std::string>& values) {
  AddList(command, name, help, values)->type_name("");
  // CLI11 ends a command at "--" unless an operand is still missing. This hidden one always is.
  command.add_option("unfilled")->group("");
}

void AddSuite(CLI::App& command, std::optional<Suite>& suite) {
  AddValue(command, "--suite", "SUITE",
           "The curve and hash (default: gls254-blake3); `info` lists them",
           [&suite](const std::string& value) {
             const absl::StatusOr<Suite> named = Suite::FromName(value);
             suite = named.value_or(Suite());
             return named.status();
           });
}

void AddThreads(CLI::App& command, std::optional<int>& threads) {
  AddValue(command, "--threads", "N", "Use at most N threads (default: the usable cores)",
           [&threads](const std::string& value) {
             if (absl::SimpleAtoi(value, &threads.emplace()) && threads >= 1)
               return absl::OkStatus();
             return absl::InvalidArgumentError(
                 absl::StrCat("expected a number from 1 to 2147483647, not '", value, "'"));
           });
}

}  // namespace curvesum::cli
