#include "curvesum/verify/sides/remote/ssh_address.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {
namespace {

bool IsPlain(std::string_view word, std::string_view marks) {
  return !word.empty() && word.front() != '-' && std::ranges::all_of(word, [&](char byte) {
    return absl::ascii_isalnum(byte) || absl::StrContains(marks, byte);
  });
}

absl::Status BadPart(std::string_view part, std::string_view text) {
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " is no ", part, "; expected ssh://[user@]host[:port]/SOURCE"));
}

// As rsync splits its --rsh: a doubled quote within quotes is that quote, and a backslash is text.
absl::StatusOr<std::vector<std::string>> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char byte = text[i];
    if (quote == 0 && absl::ascii_isspace(byte)) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 && (byte == '\'' || byte == '"')) {
      quote = byte;
    } else if (byte == quote && (i + 1 == text.size() || text[i + 1] != quote)) {
      quote = 0;
    } else {
      words.back() += byte;
      if (byte == quote) ++i;
    }
  }
  if (quote != 0) return absl::InvalidArgumentError("--rsh has an unclosed quote");
  if (words.empty()) return absl::InvalidArgumentError("--rsh is empty");
  return words;
}

// ssh gives its command to a shell on the other side.
std::string ShellWord(std::string_view text) {
  if (IsPlain(text, "_-./~")) return std::string(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

}  // namespace

absl::StatusOr<SshAddress> SshAddress::Parse(std::string_view url) {
  std::string_view rest = absl::StripPrefix(url, "ssh://");
  const size_t slash = rest.find('/');
  if (slash == std::string_view::npos || slash + 1 == rest.size()) {
    return absl::InvalidArgumentError(
        "it names no source; expected ssh://[user@]host[:port]/SOURCE");
  }
  SshAddress address = {.source = std::string(rest.substr(slash + 1))};
  rest = rest.substr(0, slash);
  if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
    address.user = rest.substr(0, at);
    if (absl::StrContains(address.user, ':'))
      return absl::InvalidArgumentError("ssh takes no password in a URL; use a key");
    if (!IsPlain(address.user, "_-.@")) return BadPart("user name", address.user);
    rest.remove_prefix(at + 1);
  }
  if (const size_t colon = rest.rfind(':');
      colon != std::string_view::npos && !rest.ends_with(']')) {
    int port = 0;
    if (!absl::SimpleAtoi(rest.substr(colon + 1), &port) || port < 1 || port > UINT16_MAX)
      return BadPart("port", rest.substr(colon + 1));
    address.port = std::to_string(port);
    rest = rest.substr(0, colon);
  }
  const bool ipv6 = rest.starts_with('[') && rest.ends_with(']');
  address.host = ipv6 ? rest.substr(1, rest.size() - 2) : rest;
  if (!IsPlain(address.host, ipv6 ? ":." : "_-.")) return BadPart("host name", address.host);
  return address;
}

absl::StatusOr<std::vector<std::string>> SshCommand(const SshAddress& address,
                                                    const SshOptions& options) {
  // A terminal would change the bytes, and a link that dies in silence should end the wait.
  CURVESUM_ASSIGN_OR_RETURN(std::vector<std::string> words,
                            SplitWords(options.shell.value_or("ssh -T -o ServerAliveInterval=20")));
  // ssh refuses to run a command on a host whose configuration has one of its own.
  if (words.front() == "ssh" || words.front().ends_with("/ssh"))
    words.insert(words.end(), {"-o", "RemoteCommand=none", "-o", "RequestTTY=no"});
  if (!address.port.empty()) words.insert(words.end(), {"-p", address.port});
  if (!address.user.empty()) words.insert(words.end(), {"-l", address.user});
  words.insert(words.end(), {address.host, ShellWord(options.program), "remote"});
  return words;
}

}  // namespace curvesum::verify
