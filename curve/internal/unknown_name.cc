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

}  // namespace

absl::Status UnknownName(std::string_view kind, std::string_view name,
                         std::span<const std::string> known) {
  const std::string_view shown = name.substr(0, kMostShown);
  std::vector<std::pair<size_t, size_t>> ranked;
  ranked.reserve(known.size());
  for (size_t i = 0; i < known.size(); ++i) {
    const bool is_part = absl::StrContainsIgnoreCase(known[i], shown);
    ranked.emplace_back(is_part ? 0 : EditDistance(shown, known[i]), i);
  }
  std::ranges::sort(ranked);
  std::string message =
      absl::StrCat("unknown ", kind, " \"", absl::CHexEscape(shown),
                   shown.size() < name.size() ? "..." : "", "\"; the nearest are ");
  for (size_t i = 0; i < std::min(kSuggestions, ranked.size()); ++i) {
    absl::StrAppend(&message, i > 0 ? ", " : "", known[ranked[i].second]);
  }
  return absl::InvalidArgumentError(absl::StrCat(message, "; the default is ", known.front()));
}

}  // namespace curvesum::internal
