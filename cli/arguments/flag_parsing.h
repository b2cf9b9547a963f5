// The flags that several commands share. CLI11 is slow to compile and reports by exceptions, so
// only the files of //cli/arguments see it.

#ifndef CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_
#define CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "curvesum/cli/arguments/requests.h"
#include "curvesum/hash/suite.h"
#include "curvesum/verify/job/recipe.h"

namespace curvesum::cli {

inline constexpr const char* kTableFlags = "Tables";
inline constexpr const char* kFormatByNameHelp =
    "What an element is (default: by its first bytes, or a name that ends in .csv, .tsv, .json, "
    ".jsonl, .ndjson or .parquet, packed or not; otherwise lines)";

// CLI11 reads meaning into some arguments: "[a,b]" is a list, "[[aa]]" is "[a]", "{}" is no value,
// "++" ends a command, and "--domain=" takes the next argument. File names and domains must keep
// their bytes, so an argument with such an ending is parsed with one more byte, the guard.
inline constexpr char kGuard = '\x01';
std::string Guard(std::string argument);

// Stores a value, or says what is wrong with it.
using ReadValue = std::function<absl::Status(const std::string&)>;

template <typename Text>
ReadValue Into(Text& text) {
  return [&text](const std::string& value) {
    text = value;
    return absl::OkStatus();
  };
}

// For one of the functions of flag_values.h.
ReadValue By(auto read, auto& target) {
  return [read, &target](const std::string& value) { return read(value, target); };
}

// An option with one value, which the help calls `value_name`. That may list the choices as a|b|c.
CLI::Option* AddValue(CLI::App& command, const std::string& name, const std::string& value_name,
                      const char* help, const ReadValue& read);

// An option that may be repeated, or the operands.
CLI::Option* AddList(CLI::App& command, const char* name, const char* help,
                     std::vector<std::string>& values);
void AddOperands(CLI::App& command, const char* name, const char* help,
                 std::vector<std::string>& values);

// With a `prefix` such as "left-", the flags are hidden from the help.
void AddInputFlags(CLI::App& command, const std::string& prefix, const char* format_help,
                   input::InputOptions& input);
// Call it once the command has been parsed.
void NoteGivenFlags(const CLI::App& command, const std::string& prefix, verify::GivenFlags& flags);

// The operands and the input flags.
void AddInputs(CLI::App& command, const char* operands, InputRequest& request,
               const char* format_help = nullptr);
void AddSuite(CLI::App& command, std::optional<Suite>& suite);
void AddThreads(CLI::App& command, std::optional<int>& threads);
void AddDomainAndThreads(CLI::App& command, std::string& domain, std::optional<int>& threads);

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_
