#ifndef CURVESUM_INPUT_ADJUSTED_SOURCE_H_
#define CURVESUM_INPUT_ADJUSTED_SOURCE_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/source.h"
#include "curvesum/table/carried_type.h"

namespace curvesum::input {

// How a table is read so that it can be compared with another.
struct Adjustment {
  struct Column {
    bool kept = true;
    std::optional<table::OwnType> carried_type = {};

    friend bool operator==(const Column&, const Column&) = default;
  };

  std::vector<Column> columns = {};  // One for each of the schema's.
};

// The other side's own type for this column, if it carries over.
inline std::optional<table::OwnType> CarriedTo(const SourceColumn& column,
                                               const std::optional<table::OwnType>& theirs) {
  return theirs && !column.given_type && Carries(*theirs, column.own_type) ? theirs : std::nullopt;
}

// `source` with its deferred rules applied, some columns left out, and types carried to others.
// Fails unless the adjustment is
// for its schema and keeps a column, or changes nothing.
absl::StatusOr<std::unique_ptr<Source>> Adjusted(std::unique_ptr<Source> source,
                                                 Adjustment adjustment);

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ADJUSTED_SOURCE_H_
