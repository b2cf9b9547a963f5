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
#include "curvesum/input/formats/delimited/row_reader.h"

namespace curvesum::cli {
namespace {

using input::Flag;
using input::Shape;

constexpr const char* kGivenFormat =
    ": a line (the default), bytes ended by a NUL, a line of hex digits, a row of a table in that "
    "format, or a file of a tree";
// The headings in the help, in the order of Flag::Group.
constexpr std::array kHeadings = {"OPTIONS", kTableFlags,
                                  "Delimited text (csv, pgtext and mysqltext)",
                                  "Databases and folders", "OPTIONS"};

absl::Status AddArgument(const Flag& flag, const std::string& argument, input::Flags& flags) {
  if (flag.name == "format")
    CURVESUM_RETURN_IF_ERROR(
        EnumeratorNamed<input::Format>(input::kFileFormatNames, argument).status());
  if (WordsInItem(flag.shape) == 1) {
    CURVESUM_ASSIGN_OR_RETURN(const input::Words words, flag.shape == Shape::kNames
                                                            ? NamesIn(argument)
                                                            : input::Words{argument});
    return flags.Add(flag, words);
  }
  // The last equals sign parts a pair, as a file's own names may hold others.
  const size_t equals = argument.rfind('=');
  if (flag.shape == Shape::kZones && equals == std::string::npos)
    return flags.Add(flag, {"", argument});
  const bool is_pair = equals != std::string::npos &&
                       (flag.shape != Shape::kRenames ||
                        argument.find_first_not_of(' ', equals + 1) != std::string::npos);
  CURVESUM_RETURN_IF_ERROR(input::RequireWord(is_pair, flag.value_name, argument));
  return flags.Add(flag, {argument.substr(0, equals), argument.substr(equals + 1)});
}

}  // namespace

absl::StatusOr<input::Words> NamesIn(const std::string& argument) {
  absl::StatusOr<input::Words> cells = input::CellsOfRow(argument, {});
  CURVESUM_RETURN_IF_ERROR(
      input::RequireWord(cells.ok(), "names with commas between them, quoted as in CSV", argument));
  return cells;
}

CLI::Option* AddFlag(CLI::App& command, input::FlagId flag, input::Flags& flags,
                     const std::string& prefix) {
  const Flag& row = *flag.row;
  const std::string name = CommandName(row, prefix);
  const std::string help(row.help);
  CLI::Option* const option =
      row.shape == Shape::kSwitch
          ? command
                .add_flag_function(
                    name,
                    [&flags, flag](int64_t count) {
                      flags.Set(flag, {count > 0 ? "true" : "false"});
                    },
                    help)
                ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
          : AddValue(command, name, std::string(row.value_name), help.c_str(),
                     [&flags, &row](const std::string& argument) {
                       return AddArgument(row, argument, flags);
                     });
  if (IsList(row.shape)) option->take_all();
  return option->group(prefix.empty() ? kHeadings[static_cast<size_t>(row.group)]
                                      : kFlagsOfOneSide);
}

void AddInputFlags(CLI::App& command, input::Flags& flags, const char* format_help,
                   const std::string& prefix) {
  CLI::Option* const format = AddFlag(command, "format", flags, prefix);
  format->description(format->get_description() + format_help)
      ->type_name(absl::StrJoin(input::kFileFormatNames, "|"));
  for (const Flag::Group group : {Flag::Group::kAny, Flag::Group::kTables, Flag::Group::kDelimited,
                                  Flag::Group::kSeveralTables}) {
    for (const Flag& flag : input::kFlags) {
      if (flag.group == group && flag.name != "format") AddFlag(command, flag, flags, prefix);
    }
  }
}

void AddInputs(CLI::App& command, const char* operands, InputRequest& request,
               const char* format_help) {
  const char* operands_help =
      std::string_view(operands) == "SOURCE"
          ? "A file, a folder or a database's URL. With none, or -, standard input"
          : "With none, or -, standard input";
  AddOperands(command, operands, operands_help, request.paths);
  AddInputFlags(command, request.flags, format_help != nullptr ? format_help : kGivenFormat);
}

}  // namespace curvesum::cli
