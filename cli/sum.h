// Sums of digests, and of their summaries.

#ifndef CURVESUM_CLI_SUM_H_
#define CURVESUM_CLI_SUM_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "curvesum/cli/summary.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {

// It is in the suite of its first term, and refuses terms of any other.
class Sum {
 public:
  absl::Status Add(const Digest& term);

  // These require a first term.
  absl::Status Subtract(const Digest& term);
  Digest digest() const;

  bool has_terms() const { return first_.has_value(); }

 private:
  absl::Status Start();

  std::optional<Digest> first_;
  std::optional<Multiset> set_;  // Most sums have one term, and need none.
};

// The summary of several inputs taken as one. Columns are matched by name.
class Total {
 public:
  absl::Status Add(const Summary& part);

  // Requires a part.
  Summary summary() const;

  // Whether some part with rows lacks a column that another has.
  bool columns_differ() const;

 private:
  struct Column {
    uint64_t cells = 0;
    uint64_t nulls = 0;
    Sum sum;
  };

  Sum sum_;
  uint64_t elements_ = 0;
  std::map<std::string, Column> columns_;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_SUM_H_
