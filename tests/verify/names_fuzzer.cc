// The input is lines: a pattern or a type, and then names or types.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "curvesum/base/name_pairs.h"
#include "curvesum/table/own_type.h"
#include "curvesum/tests/fuzz/fuzz.h"
#include "curvesum/verify/diff/type_limits.h"

namespace {

bool MatchesNaively(std::string_view pattern, std::string_view text) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '*' && MatchesNaively(pattern.substr(1), text)) return true;
  if (text.empty() || (pattern[0] != '*' && pattern[0] != '?' && pattern[0] != text[0]))
    return false;
  return MatchesNaively(pattern.substr(pattern[0] == '*' ? 0 : 1), text.substr(1));
}

bool IsShortAndPlain(std::string_view text) {
  return text.size() <= 10 && std::ranges::all_of(text, [](char byte) {
           return absl::ascii_islower(byte) || byte == '*' || byte == '?' || byte == '_';
         });
}

}  // namespace

void curvesum::testing::Fuzz(std::string_view input) {
  std::vector<std::string> lines = absl::StrSplit(input, '\n');
  lines.resize(8);
  const bool matches = MatchesPattern(lines[0], lines[1]);
  if (IsShortAndPlain(lines[0]) && IsShortAndPlain(lines[1]))
    CURVESUM_CHECK(matches == MatchesNaively(lines[0], lines[1]));

  const std::vector<std::string> left(lines.begin(), lines.begin() + 4);
  const std::vector<std::string> right(lines.begin() + 4, lines.end());
  const NamePairs there = PairNames(left, right);
  const NamePairs back = PairNames(right, left);
  for (size_t i = 0; i < left.size(); ++i) {
    if (!there.partners[i]) continue;
    CURVESUM_CHECK(back.partners[*there.partners[i]] == i);
    CURVESUM_CHECK(LooseName(left[i]) == LooseName(right[*there.partners[i]]));
  }

  for (const table::Engine engine :
       {table::Engine::kPostgresql, table::Engine::kMysql, table::Engine::kSqlite})
    CURVESUM_CHECK(!verify::IsNarrowing(engine, lines[0], engine, lines[0]));
}
