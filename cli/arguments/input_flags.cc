#include "curvesum/cli/arguments/input_flags.h"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/names.h"
#include "curvesum/base/status.h"
#include "curvesum/cli/arguments/flag_parsing.h"
#include "curvesum/input/options/arguments.h"

namespace curvesum::cli {
namespace {

using input::Flag;
using input::Shape;

constexpr const char* kGivenFormat =
    ": a line (the default), bytes ended by a NUL, a line of hex digits, a row of a table in that "
    "format, or a file of a tree";
// The headings in the help, in the order of Flag::Group.
constexpr std::array kHeadings = {"OPTIONS",
                                  kTableFlags,
                                  "Delimited text (csv, pgtext and mysqltext)",
                                  "Databases and folders",
                                  "Reading a database",
                                  "OPTIONS"};

}  // namespace

CLI::Option* AddOption(CLI::App& command, const std::string& name, Shape shape,
                       std::string_view value_name, std::string_view help, const AddWords& add) {
  const std::string text(help);
  if (shape == Shape::kSwitch) {
    const auto set = [add](int64_t count) { add({count > 0 ? "true" : "false"}).IgnoreError(); };
    return command.add_flag_function(name, set, text)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
  CLI::Option* const option = AddValue(
      command, name, std::string(value_name), text.c_str(), [=](const std::string& argument) {
        CURVESUM_ASSIGN_OR_RETURN(const input::Words words,
                                  WordsOfArgument(shape, value_name, argument));
        return add(words);
      });
  return IsList(shape) ? option->take_all() : option;
}

CLI::Option* AddFlag(CLI::App& command, input::FlagId flag, input::Flags& flags,
                     const std::string& prefix) {
  const Flag& row = *flag.row;
  const auto add = [&flags, &row](const input::Words& words) {
    if (row.name == "format")
      CURVESUM_RETURN_IF_ERROR(
          EnumeratorNamed<input::Format>(input::kFileFormatNames, words[0]).status());
    return flags.Add(row, words);
  };
  return AddOption(command, CommandName(row, prefix), row.shape, row.value_name, row.help, add)
      ->group(prefix.empty() ? kHeadings[static_cast<size_t>(row.group)] : kHiddenFlags);
}

void AddInputFlags(CLI::App& command, input::Flags& flags, const char* format_help,
                   const std::string& prefix) {
  CLI::Option* const format = AddFlag(command, "format", flags, prefix);
  format->description(format->get_description() + format_help)
      ->type_name(absl::StrJoin(input::kFileFormatNames, "|"));
  for (const Flag::Group group : {Flag::Group::kAny, Flag::Group::kTables, Flag::Group::kDelimited,
                                  Flag::Group::kSeveralTables, Flag::Group::kDatabases}) {
    for (const Flag& flag : input::kFlags) {
      if (flag.group == group && flag.name != "format") AddFlag(command, flag, flags, prefix);
    }
  }
}

void AddInputs(CLI::App& command, const char* operands, InputRequest& request,
               const char* format_help) {
  const char* operands_help =
      std::string_view(operands) == "SOURCE"
          ? "A file, a folder, s3://BUCKET/KEY or a database's URL. With none, or -, standard input"
          : "With none, or -, standard input";
  AddOperands(command, operands, operands_help, request.paths);
  AddInputFlags(command, request.flags, format_help != nullptr ? format_help : kGivenFormat);
}

}  // namespace curvesum::cli
