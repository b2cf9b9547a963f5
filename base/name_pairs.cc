#include "curvesum/base/name_pairs.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <set>

#include "absl/strings/ascii.h"

namespace curvesum {
namespace {

bool IsSeparator(char byte) { return byte == '_' || byte == '-' || byte == ' '; }

std::string SnakeCase(std::string_view name) {
  std::string snake;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && absl::ascii_isupper(name[i]) &&
        (absl::ascii_islower(name[i - 1]) || absl::ascii_isdigit(name[i - 1])))
      snake += '_';
    snake += IsSeparator(name[i]) ? '_' : absl::ascii_tolower(name[i]);
  }
  return snake;
}

std::string_view AfterOneCharacter(std::string_view text) {
  text.remove_prefix(1);
  while (!text.empty() && (text.front() & 0xc0) == 0x80) text.remove_prefix(1);
  return text;
}

// fnmatch would take brackets too, and count bytes outside a UTF-8 locale.
bool Matches(std::string_view pattern, std::string_view text) {
  std::optional<std::array<std::string_view, 2>> after_star;  // The pattern, and the text.
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = {pattern, text};
    } else if (pattern.starts_with('?') || pattern.starts_with(text.front())) {
      text = pattern.front() == '?' ? AfterOneCharacter(text) : text.substr(1);
      pattern.remove_prefix(1);
    } else if (after_star) {
      pattern = after_star->front();
      text = after_star->back() = AfterOneCharacter(after_star->back());
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == pattern.npos;
}

}  // namespace

std::string LooseName(std::string_view name) {
  std::string loose = absl::AsciiStrToLower(name);
  if (!std::ranges::all_of(loose, IsSeparator)) std::erase_if(loose, IsSeparator);
  return loose;
}

NamePairs PairNames(std::span<const std::string> left, std::span<const std::string> right) {
  NamePairs pairs = {std::vector<std::optional<size_t>>(left.size())};
  // As the columns of two records mostly are.
  if (std::ranges::equal(left, right) &&
      std::ranges::adjacent_find(left, std::greater_equal()) == left.end()) {
    std::iota(pairs.partners.begin(), pairs.partners.end(), size_t{0});
    return pairs;
  }
  const std::array names = {left, right};
  std::map<std::string, std::array<std::vector<size_t>, 2>> alike;
  for (const size_t side : {0, 1}) {
    for (size_t i = 0; i < names[side].size(); ++i)
      alike[LooseName(names[side][i])][side].push_back(i);
  }
  for (const auto& [loose, places] : alike) {
    if (places[0].size() == 1 && places[1].size() == 1) {
      pairs.partners[places[0][0]] = places[1][0];
      continue;
    }
    size_t paired = 0;
    for (const bool exactly : {true, false}) {
      std::map<std::string, std::array<std::vector<size_t>, 2>> equal;
      for (const size_t side : {0, 1}) {
        for (const size_t i : places[side])
          equal[exactly ? names[side][i] : absl::AsciiStrToLower(names[side][i])][side].push_back(
              i);
      }
      for (const auto& [name, both] : equal) {
        if (both[0].size() != 1 || both[1].size() != 1 || pairs.partners[both[0][0]]) continue;
        pairs.partners[both[0][0]] = both[1][0];
        ++paired;
      }
    }
    if (paired == std::min(places[0].size(), places[1].size())) continue;
    std::set<std::string> all;
    for (const size_t side : {0, 1}) {
      for (const size_t i : places[side]) all.insert(names[side][i]);
    }
    pairs.ambiguous.emplace_back(all.begin(), all.end());
  }
  return pairs;
}

bool MatchesPattern(std::string_view pattern, std::string_view name) {
  return Matches(absl::AsciiStrToLower(pattern), absl::AsciiStrToLower(name)) ||
         Matches(SnakeCase(pattern), SnakeCase(name));
}

}  // namespace curvesum
