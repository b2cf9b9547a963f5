// How the names of tables and columns find each other across engines.

#ifndef CURVESUM_BASE_NAME_PAIRS_H_
#define CURVESUM_BASE_NAME_PAIRS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace curvesum {

// `name` in lower case, and without `_`, `-` and spaces, so that OrderId and order_id agree.
std::string LooseName(std::string_view name);

struct NamePairs {
  std::vector<std::optional<size_t>> partners;  // For each left name, its place among the right.
  // Names of either side that are loosely alike, and could pair in more ways than one.
  std::vector<std::vector<std::string>> ambiguous = {};
};

// Pairs names that are equal, then those that are so in any case, and then those that are loosely
// so. At each step a name pairs only if neither side has another like it.
NamePairs PairNames(std::span<const std::string> left, std::span<const std::string> right);

inline bool IsPattern(std::string_view name) { return name.find_first_of("*?") != name.npos; }

// `*` stands for any characters and `?` for one, and letter case does not count. CamelCase is also
// tried as snake_case, so `order_*` matches OrderLine but not Orders.
bool MatchesPattern(std::string_view pattern, std::string_view name);

}  // namespace curvesum

#endif  // CURVESUM_BASE_NAME_PAIRS_H_
