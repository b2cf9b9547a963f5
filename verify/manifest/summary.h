// A digest, with what explains it.

#ifndef CURVESUM_VERIFY_MANIFEST_SUMMARY_H_
#define CURVESUM_VERIFY_MANIFEST_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "curvesum/hash/digest.h"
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

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_MANIFEST_SUMMARY_H_
