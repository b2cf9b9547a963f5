// A digest, with what explains it.

#ifndef CURVESUM_VERIFY_MANIFEST_SUMMARY_H_
#define CURVESUM_VERIFY_MANIFEST_SUMMARY_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset_sum.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::verify {

struct ColumnSummary {
  std::string name;
  uint64_t nulls = 0;
  std::optional<Digest> digest = {};  // That of a table with this column alone.
  std::optional<table::OwnType> own_type = {};

  friend bool operator==(const ColumnSummary&, const ColumnSummary&) = default;
};

struct Summary {
  Digest digest;
  uint64_t elements = 0;
  std::vector<ColumnSummary> columns = {};  // Of a table, by name.

  bool has_column_digests() const { return !columns.empty() && columns.front().digest; }

  friend bool operator==(const Summary&, const Summary&) = default;
};

// The sums and counts of one source, or of several taken as one.
struct Total {
  struct ColumnTotal {
    uint64_t cells = 0;
    uint64_t nulls = 0;
    std::optional<MultisetSum> sum = {};
    std::optional<table::OwnType> own_type = {};  // In the first part that has the column.
  };

  MultisetSum sum;
  uint64_t elements = 0;
  std::map<std::string, ColumnTotal> columns = {};

  // Columns are matched by name. Fails if `part` is of another suite or domain.
  absl::Status Add(const Total& part);

  Summary summary() const;

  // Whether some part with rows lacks a column that another has.
  bool columns_differ() const;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_SUMMARY_H_
