#ifndef CURVESUM_TABLE_CELL_RULE_H_
#define CURVESUM_TABLE_CELL_RULE_H_

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "curvesum/record/spelling.h"
#include "curvesum/record/value_type.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/columns.h"

namespace curvesum::table {

// What the user says about the cells of all columns.
struct CellOptions {
  std::span<const std::string> null_texts = {};  // For a source with no NULL text of its own.
  bool empty_as_null = false;
  bool decimal_comma = false;
  bool deferred = false;  // Whether a reader leaves the rules to its caller, who wants both forms.

  bool nulls_empty_cells() const { return empty_as_null && !deferred; }
};

// None for NULL.
using Cell = std::optional<std::string_view>;

// The text with a point for its comma. Fails if it is a number that has a point already, which may
// stand for thousands.
absl::StatusOr<std::string_view> WithDecimalPoint(std::string_view text, std::string& room);

// What becomes of each cell of one column, from the text or the spelling that its source gives to
// the spelling that is hashed.
struct CellRule {
  // Where Apply keeps its result, until the next call. Each thread needs its own.
  using Room = std::array<std::string, 4>;

  // For what the user asked of a column whose source declares `own`. Fails if that has no meaning.
  static absl::StatusOr<CellRule> For(const ChosenColumn& column, std::optional<OwnType> own,
                                      const CellOptions& options);

  // If all that the rule does is to respell, apart from empty_as_null: that type, or kText for
  // none.
  std::optional<ValueType> plain_type() const;

  // Whether Apply would change no cell.
  bool keeps_all() const {
    return type == ValueType::kText && !digits && null_texts.empty() && !empty_as_null && !zone;
  }

  // Whether it applies the column's zone, which is otherwise left to a type that is carried.
  bool shifts_times() const { return zone.has_value(); }

  absl::StatusOr<Cell> Apply(std::string_view text, Room& room) const;

  friend bool operator==(const CellRule&, const CellRule&) = default;

  // As they are here, they change nothing.
  std::optional<OwnType> own = {};
  ValueType type = ValueType::kText;
  std::optional<record::Digits> digits = {};
  std::optional<absl::TimeZone> zone = {};
  std::vector<std::string> null_texts = {};
  bool empty_as_null = false;
  bool decimal_comma = false;

 private:
  std::string_view Shifted(std::string_view text, Room& room) const;
  absl::StatusOr<std::string_view> Typed(std::string_view text, Room& room) const;
  absl::StatusOr<std::string_view> Shortened(std::string_view text, Room& room) const;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_CELL_RULE_H_
