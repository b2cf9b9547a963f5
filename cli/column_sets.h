#ifndef CURVESUM_CLI_COLUMN_SETS_H_
#define CURVESUM_CLI_COLUMN_SETS_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "curvesum/hash/digest.h"
#include "curvesum/hash/multiset.h"

namespace curvesum::cli {

// A multiset for each column of a table. A field of a record is itself the record of a table with
// that one column, so the fields are the elements.
class ColumnSets {
 public:
  // `empty` supplies the suite and the domain, and must outlive the sets.
  explicit ColumnSets(const Multiset& empty) : empty_(empty) {}

  // All the records must be well formed, and have the same fields.
  void AddAll(std::span<const std::string_view> records);

  Digest digest(size_t column) const;

 private:
  const Multiset& empty_;
  std::vector<Multiset> sets_;
  size_t rows_since_shrinking_ = 0;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_COLUMN_SETS_H_
