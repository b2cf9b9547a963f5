// A digest, with what explains it.

#ifndef CURVESUM_CLI_SUMMARY_H_
#define CURVESUM_CLI_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "curvesum/cli/input/options.h"
#include "curvesum/hash/digest.h"

namespace curvesum::cli {

// What shapes a digest, beside its suite.
struct Recipe {
  InputOptions input = {};
  std::string domain = {};

  friend bool operator==(const Recipe&, const Recipe&) = default;
};

struct ColumnSummary {
  std::string name;
  uint64_t nulls = 0;
  std::optional<Digest> digest = {};  // That of a table with this column alone.

  friend bool operator==(const ColumnSummary&, const ColumnSummary&) = default;
};

struct Summary {
  Digest digest;
  uint64_t elements = 0;
  std::vector<ColumnSummary> columns = {};  // Of a table, by name.

  friend bool operator==(const Summary&, const Summary&) = default;
};

}  // namespace curvesum::cli

#endif  // CURVESUM_CLI_SUMMARY_H_
