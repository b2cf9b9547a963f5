#include "curvesum/curve/internal/unknown_name.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace curvesum::internal {
namespace {

constexpr size_t kMostShown = 64;
constexpr size_t kSuggestions = 3;

// Levenshtein's distance, ignoring letter case.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (absl::ascii_tolower(letter) != absl::ascii_tolower(b[j]));
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
    }
  }
  return row.back();
}

bool NamesAPrimeCurve(std::string_view name) {
  constexpr std::string_view kParts[] = {"p192",      "p224",  "p256",      "p384",  "p521",
                                         "secp",      "prime", "brainpool", "25519", "448",
                                         "ristretto", "bls12", "bn254"};
  std::string letters = absl::AsciiStrToLower(name);
  std::erase_if(letters, [](char letter) { return !absl::ascii_isalnum(letter); });
  return std::ranges::any_of(kParts, [&](auto part) { return absl::StrContains(letters, part); });
}

std::string Nearest(std::string_view name, std::span<const std::string> known) {
  std::vector<std::pair<size_t, size_t>> ranked;
  ranked.reserve(known.size());
  for (size_t i = 0; i < known.size(); ++i) {
    const bool is_part = absl::StrContainsIgnoreCase(known[i], name);
    ranked.emplace_back(is_part ? 0 : EditDistance(name, known[i]), i);
  }
  std::ranges::sort(ranked);
  std::string list = "the nearest are ";
  for (size_t i = 0; i < std::min(kSuggestions, ranked.size()); ++i) {
    absl::StrAppend(&list, i > 0 ? ", " : "", known[ranked[i].second]);
  }
  return list;
}

}  // namespace

absl::Status UnknownName(std::string_view kind, std::string_view name,
                         std::span<const std::string> known) {
  const std::string_view shown = name.substr(0, kMostShown);
  return absl::InvalidArgumentError(
      absl::StrCat("unknown ", kind, " \"", absl::CHexEscape(shown),
                   shown.size() < name.size() ? "..." : "", "\"; ",
                   NamesAPrimeCurve(shown) ? "prime curves are not supported, only binary ones"
                                           : Nearest(shown, known),
                   "; the default is ", known.front()));
}

}  // namespace curvesum::internal
