#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/version.h"
#include "curvesum/cli/arguments/usage.h"

namespace curvesum::cli {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
.B curvesum
says which rows differ between two copies of data, and replaces values by pseudonyms under a key.
Both rest on a hash to an elliptic curve.
It gives a file's lines, or a table's rows, a digest that ignores their order but counts repeats.
Digests can be added and subtracted, so shards can be hashed apart,
and a stored digest can be brought up to date from the changes alone.
.PP
gzip, zstd and UTF\-16 are unpacked.
.BR digest ", " check " and " point
never take the format from a file's name.
In a table, the order of the columns and the letter case of their names do not matter, but
the spelling of a value does, unless its column has a
.BR \-\-type .
A refused input gets no digest.
.PP
A digest is no MAC and no proof of membership, and it does not hide what can be guessed.
)";

constexpr std::string_view kEnding = R"(.SH ENVIRONMENT
.TP
.B CURVESUM_BACKEND
Forces a back end;
.B curvesum info
lists them.
.TP
.BR AWS_PROFILE ", " AWS_ENDPOINT_URL " and their like"
Say how to reach a source that is named s3://BUCKET/KEY, as they do for the AWS tools.
.SH "EXIT STATUS"
0 on success, 1 if
.BR diff " or " check
found a difference, and 2 on any error.
.SH "SEE ALSO"
.BR sha256sum (1),
and the full manual in the folder
.I docs
of the source.
)";

// `text` as roff shows it, on a line of its own or within one.
std::string Roff(std::string_view text) {
  return absl::StrCat(
      "\\&",
      absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}}));
}

std::string Item(std::string_view bold, std::string_view italic, std::string_view help) {
  return absl::StrCat(".TP\n\\fB", Roff(bold), "\\fR \\fI", Roff(italic), "\\fR\n", Roff(help),
                      "\n");
}

std::string Section(const CommandUsage& command) {
  std::string text = absl::StrCat(".SS ", command.name, "\n", Roff(command.help), ".\n");
  if (!command.operands.name.empty())
    text += Item(command.operands.name, "", command.operands.help);
  for (const FlagUsage& flag : command.flags) text += Item("--" + flag.name, flag.value, flag.help);
  if (command.footer.empty()) return text;
  text += ".PP\n.nf\n";
  for (const std::string_view line : absl::StrSplit(command.footer, '\n')) {
    absl::StrAppend(&text, Roff(line), "\n");
  }
  return text + ".fi\n";
}

}  // namespace

std::string ManualPage(const Usage& usage) {
  std::string page = absl::StrCat(".TH CURVESUM 1 \"\" \"curvesum ", kVersion,
                                  "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\ncurvesum \\- ",
                                  usage.program.help, "\n.SH SYNOPSIS\n");
  for (const CommandUsage& command : usage.commands) {
    const FlagUsage& operands = command.operands;
    absl::StrAppend(&page, ".B curvesum ", command.name, "\n");
    if (!command.steps.empty()) page += ".IR STEP \" \" [ FLAG ]...\n";
    if (command.flags.size() > 1) page += ".RI [ FLAG ]...\n";  // All have --help.
    if (!operands.choices.empty()) {
      absl::StrAppend(&page, ".I ", operands.name, "\n");
    } else if (!operands.name.empty()) {
      absl::StrAppend(&page, ".RI [ ", operands.name, " ]...\n");
    }
    if (&command != &usage.commands.back()) page += ".br\n";
  }
  absl::StrAppend(&page, kDescription, ".SH COMMANDS\n");
  for (const CommandUsage& command : usage.commands) {
    page += Section(command);
    for (CommandUsage step : command.steps) {
      step.name = absl::StrCat(command.name, " ", step.name);
      step.footer.clear();
      page += Section(step);
    }
  }
  return absl::StrCat(page, kEnding);
}

}  // namespace curvesum::cli
