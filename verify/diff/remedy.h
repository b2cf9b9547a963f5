#ifndef CURVESUM_VERIFY_DIFF_REMEDY_H_
#define CURVESUM_VERIFY_DIFF_REMEDY_H_

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/carried_rule.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/diff/side_reading.h"

namespace curvesum::verify {

// More flags, which may make the cells of one column match.
struct Remedy {
  struct ForSide {
    // These two are for the column.
    std::optional<ValueType> type = {};
    std::string zone = {};
    // The rest are for the whole table.
    std::vector<std::string> null = {};  // All of the side's texts for NULL, if they change.
    std::string encoding = {};
    bool decimal_comma = false;

    friend bool operator==(const ForSide&, const ForSide&) = default;
  };

  size_t column = 0;
  std::string cause = {};
  std::array<ForSide, 2> sides = {};
  bool empty_as_null = false;
  bool is_conclusive = false;  // Whether one row is enough, since damage does not look like this.

  // Only its flags for the whole table, if it has any. Many columns' remedies may share those.
  std::optional<Remedy> PartForTable() const;

  // Sets the finding's flags. Among many tables they name this one, and those that cannot go into
  // lines for a config file.
  void SpellInto(Finding& finding, const std::optional<TableInSet>& table) const;

  friend bool operator==(const Remedy&, const Remedy&) = default;
};

// Does to cells what a remedy's flags would. Each thread needs its own.
class RemedyRule {
 public:
  // The arguments must outlive it.
  RemedyRule(const Remedy& remedy, const std::array<SideReading, 2>& readings);

  // Whether some cell of this side could make the diff fail.
  bool may_fail(size_t side) const { return may_fail_[side]; }

  // Fails if the diff would, or if it would lose a NULL. The result lasts until the side's next.
  absl::StatusOr<table::Cell> Apply(size_t side, size_t column, table::Cell cell);

 private:
  const Remedy& remedy_;
  const std::array<SideReading, 2>& readings_;

  std::array<bool, 2> may_fail_ = {};
  std::array<bool, 2> loses_nulls_ = {};
  std::array<absl::StatusOr<table::CellRule>, 2> of_its_column_;
  std::array<std::map<size_t, table::CarriedRule>, 2> with_comma_;  // By column of numbers.
  std::array<table::CellRule::Room, 2> rooms_;
  std::array<std::string, 2> converted_;
};

// What the side's format takes for NULL until --null says otherwise.
std::optional<std::string> UsualNullText(const input::InputOptions& options);

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_REMEDY_H_
