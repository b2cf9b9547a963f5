// Helpers that declare flags. CLI11 is slow to compile and reports by exceptions, so
// only the files of //cli/arguments see it.

#ifndef CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_
#define CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "curvesum/hash/suite.h"

namespace curvesum::cli {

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

// For a number from 0 up.
ReadValue IntoCount(std::optional<uint64_t>& count);

// An option with one value, which the help calls `value_name`. That may list the choices as a|b|c.
CLI::Option* AddValue(CLI::App& command, const std::string& name, const std::string& value_name,
                      const char* help, const ReadValue& read);

// An option that may be repeated, or the operands.
CLI::Option* AddList(CLI::App& command, const char* name, const char* help,
                     std::vector<std::string>& values);
void AddOperands(CLI::App& command, const char* name, const char* help,
                 std::vector<std::string>& values);

void AddSuite(CLI::App& command, std::optional<Suite>& suite);
void AddThreads(CLI::App& command, std::optional<int>& threads);
}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_ARGUMENTS_FLAG_PARSING_H_
