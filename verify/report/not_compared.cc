#include "curvesum/verify/report/not_compared.h"

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/text.h"

namespace curvesum::verify {

std::string NotComparedLine(std::span<const input::NotCompared> parts) {
  constexpr size_t kMostNamed = 30;
  const std::set<input::NotCompared> distinct(parts.begin(), parts.end());
  std::vector<std::string> items;
  for (const input::NotCompared& part : distinct) {
    if (items.size() == kMostNamed) {
      items.push_back(absl::StrCat("and ", distinct.size() - kMostNamed, " more"));
      break;
    }
    items.push_back(
        Printable(absl::StrCat(part.kind, " ", part.name,
                               part.uncovered ? " (which the stored digests do not cover)" : "")));
  }
  return items.empty() ? "" : absl::StrCat("Not compared: ", absl::StrJoin(items, ", "), ".");
}

std::vector<std::string> NamesOf(std::span<const input::NotCompared> parts) {
  std::set<std::string> names;
  // A kind such as "history of" is about a part of what it names.
  for (const input::NotCompared& part : parts)
    names.insert(part.kind.ends_with(" of") ? absl::StrCat(part.kind, " ", part.name) : part.name);
  return {names.begin(), names.end()};
}

}  // namespace curvesum::verify
