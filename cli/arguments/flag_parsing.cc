#include "curvesum/cli/arguments/flag_parsing.h"

#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "curvesum/cli/arguments/flag_values.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/storage/file.h"

namespace curvesum::cli {
namespace {

constexpr const char* kFormatHelp =
    "What an element is: a line (the default), bytes ended by a NUL, a line of hex digits, a row "
    "of a table in that format, or a file of a tree";

std::string Unguard(std::string value) {
  if (value.ends_with(kGuard)) value.pop_back();
  return value;
}

void AddTableFlags(CLI::App& command, const std::string& prefix, input::TableOptions& table,
                   input::DatabaseOptions& database) {
  std::string group = prefix.empty() ? kTableFlags : "";
  const auto once = [&](const char* name, const char* value_name, const char* help,
                        const ReadValue& read) {
    return AddValue(command, "--" + prefix + name, value_name, help, read)->group(group);
  };
  const auto repeated = [&](auto... arguments) { once(arguments...)->take_all(); };
  const auto flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag("--" + prefix + name, value, help)->group(group);
  };
  flag("allow-empty", table.allow_empty, "Accept a table with no rows");
  repeated("columns", "A,B", "Use only these columns", By(ReadNames, table.choice.columns));
  repeated("exclude-columns", "A,B", "Leave out these columns",
           By(ReadNames, table.choice.exclude));
  repeated("rename", "OLD=NEW", "Give a column another name; may be repeated",
           By(ReadRename, table));
  repeated("type", "COLUMN=TYPE",
           "Read a column as number, float32, float64, bool, date, timestamp, time, interval, "
           "uuid, json, hex, base64 or char, so that its spelling does not matter; may be repeated",
           By(ReadType, table));
  repeated("round", "COLUMN=N", "Round a column to N digits after the point",
           By(ReadDigits, table.choice.round));
  repeated("truncate", "COLUMN=N", "Cut a column to N digits after the point",
           By(ReadDigits, table.choice.truncate));
  repeated("null", "TEXT",
           "The unquoted text that means NULL (default: in CSV an empty cell, in pgtext and "
           "mysqltext \\N); may be repeated",
           [&table](const std::string& value) { return Into(table.null.emplace_back())(value); });
  flag("empty-as-null", table.empty_as_null, "Take every empty value as NULL");

  if (prefix.empty()) group = "Delimited text (csv, pgtext and mysqltext)";
  once("delimiter", "C",
       "What separates cells: one character, or \\t (default: in CSV as in the header, otherwise a "
       "tab)",
       By(ReadCharacter, table.delimiter));
  once("escape", "C",
       "What goes before a quote inside the quotes of CSV, such as Spark's backslash",
       By(ReadCharacter, table.escape));
  flag("no-header", table.no_header, "The first row is data; the columns are named 1, 2, ...");
  once("skip-rows", "N", "Ignore the first N lines, such as a title", By(ReadSkipRows, table));
  flag("decimal-comma", table.decimal_comma, "Numbers are written as 1,5");

  if (prefix.empty()) group = "Databases and folders";
  once("query", "SQL", "Read the result of this query", Into(database.query));
  repeated("tables", "A,B", "Read only these tables", By(ReadNames, database.tables));
  repeated("exclude-tables", "A,B", "Leave out these tables",
           By(ReadNames, database.exclude_tables));
  flag("one-table", database.one_table, "A folder is one table, whatever its files are called");
}

}  // namespace

std::string Guard(std::string argument) {
  if (!argument.empty() && (argument.back() == kGuard ||
                            std::string_view("]}+=%").find(argument.back()) != std::string::npos)) {
    argument += kGuard;
  }
  return argument;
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

void AddInputFlags(CLI::App& command, const std::string& prefix, const char* format_help,
                   input::InputOptions& input) {
  for (CLI::Option* option :
       {AddValue(command, "--" + prefix + "format", absl::StrJoin(input::kFileFormatNames, "|"),
                 format_help, By(ReadFormat, input.format)),
        command.add_flag("--" + prefix + "raw", input.raw,
                         "Take the bytes as they are: do not unpack, and keep a byte order mark "
                         "and the CRs of lines"),
        command.add_flag("--" + prefix + "skip-blank", input.skip_blank,
                         "Leave out empty lines and all-empty rows"),
        AddValue(command, "--" + prefix + "encoding", "NAME",
                 "Convert the text from this encoding, as iconv names it", Into(input.encoding))}) {
    if (!prefix.empty()) option->group("");
  }
  AddTableFlags(command, prefix, input.table, input.database);
}

void NoteGivenFlags(const CLI::App& command, const std::string& prefix, verify::GivenFlags& flags) {
  verify::ForEachFlag([&](std::string_view name) {
    const CLI::Option* option =
        command.get_option_no_throw("--" + prefix + absl::StrReplaceAll(name, {{"_", "-"}}));
    if (option != nullptr && option->count() > 0) flags.names.emplace(name);
  });
}

void AddInputs(CLI::App& command, const char* operands, InputRequest& request,
               const char* format_help) {
  const char* operands_help =
      std::string_view(operands) == "SOURCE"
          ? "A file, a folder or a database's URL. With none, or -, standard input"
          : "With none, or -, standard input";
  AddOperands(command, operands, operands_help, request.paths);
  command.final_callback([&command, &request] {
    if (request.paths.empty()) request.paths.emplace_back(input::kStandardInput);
    NoteGivenFlags(command, "", request.flags);
  });
  AddInputFlags(command, "", format_help != nullptr ? format_help : kFormatHelp,
                request.flags.recipe.input);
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

void AddDomainAndThreads(CLI::App& command, std::string& domain, std::optional<int>& threads) {
  AddValue(command, "--domain", "TEXT",
           "Up to 200 bytes that set these digests apart from other uses", Into(domain));
  AddThreads(command, threads);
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
