#ifndef CURVESUM_BASE_NAMES_H_
#define CURVESUM_BASE_NAMES_H_

#include <algorithm>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "curvesum/base/text.h"

namespace curvesum {

// The enumerator whose number is the place of `name` in `names`. The error lists them all.
template <typename Enum>
absl::StatusOr<Enum> EnumeratorNamed(std::span<const std::string_view> names,
                                     std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<Enum>(found - names.begin());
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " is not one of ", absl::StrJoin(names, ", ")));
}

}  // namespace curvesum

#endif  // CURVESUM_BASE_NAMES_H_
