#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "curvesum/cli/arguments/usage.h"

namespace curvesum::cli {
namespace {

// One word in each of the three shells. A backslash stays outside the quotes, where fish would read
// it.
std::string Quote(std::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}, {"\\", "'\\\\'"}}), "'");
}

std::string Words(const std::vector<std::string>& words) { return absl::StrJoin(words, " "); }

std::string FlagWords(const CommandUsage& command) {
  return absl::StrJoin(command.flags, " ", [](std::string* out, const FlagUsage& flag) {
    absl::StrAppend(out, "--", flag.name);
  });
}

// $0: the cases for a flag's value. $1: those for the other words.
constexpr std::string_view kBash = R"(_curvesum() {
  local word=$${COMP_WORDS[COMP_CWORD]} previous=$${COMP_WORDS[COMP_CWORD-1]}
  local command= flags= words= files=
  ((COMP_CWORD == 1)) || command=$${COMP_WORDS[1]}
  # Bash makes three words of --flag=value.
  if [[ $$word == = ]]; then
    word=
  elif [[ $$previous == = ]]; then
    previous=$${COMP_WORDS[COMP_CWORD-2]}
  fi
  case $$command:$$previous in
$0$1  esac
  [[ $$word != -* ]] || words=$$flags files=
  mapfile -t COMPREPLY < <(compgen -W "$$words" -- "$$word")
  [[ -z $$files ]] || compopt -o default 2>/dev/null
  return 0
}
complete -F _curvesum curvesum
)";

std::string Bash(const Usage& usage) {
  std::string values;
  std::string others;
  std::vector<std::string> names;
  for (const CommandUsage& command : usage.commands) {
    names.push_back(command.name);
    for (const FlagUsage& flag : command.flags) {
      if (flag.value.empty()) continue;
      absl::StrAppend(&values, "    ", command.name, ":--", flag.name,
                      ") words=", Quote(Words(flag.choices)),
                      flag.takes_file() ? " files=yes ;;\n" : " ;;\n");
    }
    absl::StrAppend(&others, "    ", command.name, ":*) flags=", Quote(FlagWords(command)),
                    " words=", Quote(Words(command.operands.choices)),
                    command.takes_files() ? " files=yes ;;\n" : " ;;\n");
  }
  absl::StrAppend(&others, "    :*) flags=", Quote(FlagWords(usage.program)),
                  " words=", Quote(Words(names)), " ;;\n");
  return absl::Substitute(kBash, values, others);
}

// $0: the commands. $1: a case for each.
constexpr std::string_view kZsh = R"(#compdef curvesum
_curvesum() {
  local -a commands=(
$0  )
  if ((CURRENT == 2)); then
    _describe command commands
    return
  fi
  shift words
  ((CURRENT--))
  case $$words[1] in
$1  esac
}
if [[ $$funcstack[1] == _curvesum ]]; then _curvesum "$$@"; else compdef _curvesum curvesum; fi
)";

std::string ZshAction(const FlagUsage& flag) {
  if (flag.takes_file()) return "_files";
  return flag.choices.empty() ? " " : absl::StrCat("(", Words(flag.choices), ")");
}

std::string Zsh(const Usage& usage) {
  std::string commands;
  std::string cases;
  for (const CommandUsage& command : usage.commands) {
    absl::StrAppend(&commands, "    ", Quote(absl::StrCat(command.name, ":", command.help)), "\n");
    absl::StrAppend(&cases, "    ", command.name, ") _arguments -S");
    for (const FlagUsage& flag : command.flags) {
      const std::string help = absl::StrReplaceAll(flag.help, {{"\\", "\\\\"}, {"]", "\\]"}});
      const std::string spec =
          flag.value.empty() ? absl::StrCat("[", help, "]")
                             : absl::StrCat("=[", help, "]:", flag.value, ":", ZshAction(flag));
      absl::StrAppend(&cases, " \\\n      ", Quote(absl::StrCat("*--", flag.name, spec)));
    }
    if (!command.steps.empty())
      absl::StrAppend(&cases, " '1:step:", ZshAction(command.operands), "'");
    if (const FlagUsage& operands = command.operands; !operands.name.empty()) {
      absl::StrAppend(&cases, " \\\n      '*:", operands.name, ":",
                      command.takes_files() ? "_files" : ZshAction(operands), "'");
    }
    cases += " ;;\n";
  }
  return absl::Substitute(kZsh, commands, cases);
}

std::string Fish(const Usage& usage) {
  std::string script = "complete -c curvesum -f\n";
  const auto add = [&](std::string_view when, std::string_view what, std::string_view help) {
    absl::StrAppend(&script, "complete -c curvesum -n ", Quote(when), " ", what, " -d ",
                    Quote(help), "\n");
  };
  const auto add_flags = [&](std::string_view when, const CommandUsage& command) {
    for (const FlagUsage& flag : command.flags) {
      std::string value = flag.value.empty() ? "" : " -x -a " + Quote(Words(flag.choices));
      if (flag.takes_file()) value = " -r -F";
      add(when, absl::StrCat("-l ", flag.name, value), flag.help);
    }
  };
  add_flags("__fish_use_subcommand", usage.program);
  for (const CommandUsage& command : usage.commands) {
    add("__fish_use_subcommand", "-a " + command.name, command.help);
    const std::string when = "__fish_seen_subcommand_from " + command.name;
    add_flags(when, command);
    if (command.takes_files()) add(when, "-F", "");
    if (!command.operands.choices.empty())
      add(when, "-a " + Quote(Words(command.operands.choices)), "");
  }
  return script;
}

}  // namespace

std::string CompletionScript(const Usage& whole_usage, std::string_view shell) {
  // A command with steps offers their names, and the flags of them all.
  Usage usage = whole_usage;
  for (CommandUsage& command : usage.commands) {
    for (const CommandUsage& step : command.steps) {
      command.operands.name = "SOURCE";
      command.operands.choices.push_back(step.name);
      for (const FlagUsage& flag : step.flags) {
        if (std::ranges::count(command.flags, flag.name, &FlagUsage::name) == 0)
          command.flags.push_back(flag);
      }
    }
  }
  if (shell == "bash") return Bash(usage);
  return shell == "zsh" ? Zsh(usage) : Fish(usage);
}

}  // namespace curvesum::cli
