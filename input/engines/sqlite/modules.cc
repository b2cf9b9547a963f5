#include "curvesum/input/engines/sqlite/modules.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace curvesum::input {
namespace {

struct Token {
  std::string text;  // In lower case.
  bool quoted = false;

  bool Is(std::string_view word) const { return !quoted && text == word; }
};

bool IsInWord(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || byte == '$' || !absl::ascii_isascii(byte);
}

// Takes `text` up to the first `end`, and drops that too.
std::string_view TakeThrough(std::string_view end, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), taken.size() + end.size()));
  return taken;
}

// A doubled quote gives two tokens, which does no harm here.
std::vector<Token> TokensOf(std::string_view sql) {
  std::vector<Token> tokens;
  while (!sql.empty()) {
    const char first = sql.front();
    if (sql.starts_with("--") || sql.starts_with("/*")) {
      sql.remove_prefix(2);
      TakeThrough(first == '-' ? "\n" : "*/", sql);
    } else if (absl::StrContains("'\"`[", first)) {
      sql.remove_prefix(1);
      tokens.push_back(
          {absl::AsciiStrToLower(TakeThrough(std::string(1, first == '[' ? ']' : first), sql)),
           true});
    } else {
      const size_t size =
          std::max<size_t>(std::ranges::find_if_not(sql, IsInWord) - sql.begin(), 1);
      if (!absl::ascii_isspace(first))
        tokens.push_back({absl::AsciiStrToLower(sql.substr(0, size))});
      sql.remove_prefix(size);
    }
  }
  return tokens;
}

}  // namespace

VirtualTable VirtualTable::Parse(std::string_view sql) {
  VirtualTable table;
  const std::vector<Token> tokens = TokensOf(sql);
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const Token& next = tokens[i + 1];
    if (table.module.empty() && tokens[i].Is("using")) table.module = next.text;
    if (tokens[i].Is("="))
      table.options[tokens[i - 1].text] = next.Is(",") || next.Is(")") ? "" : next.text;
  }
  return table;
}

bool VirtualTable::Owns(std::string_view suffix, std::string_view sql) const {
  if (suffix == "content") return stores_its_text();
  if (suffix == "docsize")
    return module != "fts3" && !Has("matchinfo", "fts3") && !Has("columnsize", "0");
  // FTS3 makes this one only when it first merges in steps.
  if (suffix == "stat" && module == "fts3")
    return sql.ends_with("(id INTEGER PRIMARY KEY, value BLOB)");
  return true;
}

}  // namespace curvesum::input
