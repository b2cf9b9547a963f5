#ifndef CURVESUM_VERIFY_DIFF_CAUSES_H_
#define CURVESUM_VERIFY_DIFF_CAUSES_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "curvesum/verify/diff/result.h"

namespace curvesum::verify {

// Looks at changed rows for what explains many of them at once, such as a spelling or a time zone.
class CauseFinder {
 public:
  // It looks at no more than the first thousand pairs.
  void Add(std::string_view left, std::string_view right);

  uint64_t pairs() const { return pairs_; }
  // For the columns that differ, with those that do most often first.
  std::vector<Finding> Findings(const input::Schema& schema, bool most_rows_differ) const;

 private:
  struct Cause {
    std::string what;
    std::string flag = {};
    std::string value = {};  // Of the flag. For a type, it follows the column's name.

    friend auto operator<=>(const Cause&, const Cause&) = default;
  };

  static Cause CauseOf(std::optional<std::string_view> left, std::optional<std::string_view> right);

  uint64_t pairs_ = 0;
  std::map<size_t, std::map<Cause, uint64_t>> causes_;  // By column. No words means unexplained.
  // By column, the names of the types that some cell is not of, so that --type would fail.
  std::map<size_t, std::set<std::string, std::less<>>> unfit_types_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_CAUSES_H_
