#ifndef CURVESUM_TABLE_TEXT_ROW_ENCODER_H_
#define CURVESUM_TABLE_TEXT_ROW_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/table/cell_rule.h"
#include "curvesum/table/columns.h"
#include "curvesum/table/record_buffer.h"

namespace curvesum::table {

// A cell is NULL if it points nowhere.
inline bool IsNull(std::string_view cell) { return cell.data() == nullptr; }

// A chosen column, with what is to become of its cells.
struct RuledColumn : ChosenColumn {
  std::optional<OwnType> own_type;
  CellRule rule;
  std::optional<ValueType> plain_type;    // The rule's, or none for a constant.
  std::string native_type = {};           // As in input::SourceColumn.
  std::optional<CellRule> deferred = {};  // If it is set, `rule` changes nothing.

  const CellRule& whole_rule() const { return deferred ? *deferred : rule; }
};

// `own_types` has the type at each position, or is empty if the source declares none.
absl::StatusOr<std::vector<RuledColumn>> WithRules(
    std::span<const ChosenColumn> columns, std::span<const std::optional<OwnType>> own_types,
    const CellOptions& options);

// Writes the field for `cell`, or for the column's constant, at `out`, which may move. Adds a NULL
// to `nulls`. An error does not name the column.
absl::StatusOr<char*> WriteByRule(const RuledColumn& column, Cell cell, CellRule::Room& room,
                                  RecordBuffer& records, char* out, uint64_t& nulls);

// The same, but quicker, for a cell that is only to be spelled as JSON. Returns null if it is
// malformed or the row is too long, and leaves the rest to WriteByRule.
char* WriteJson(const record::FieldWriter& field, std::string_view json, std::string& room,
                RecordBuffer& records, char* out);

// Turns rows whose cells are text, as in CSV, or their spellings, into records.
class TextRowEncoder {
 public:
  // `columns` and `records` must outlive the encoder.
  TextRowEncoder(std::span<const RuledColumn> columns, bool empty_as_null, RecordBuffer& records);

  // `cells` are decoded, lie in Buffers, and have at most `bytes` in all. Fails on a value that is
  // not of its type.
  absl::Status Add(std::span<const std::string_view> cells, size_t bytes, uint64_t mark) {
    size_t added = 0;
    return AddRows(cells, bytes, {&mark, 1}, added);
  }

  // The same for one row after another, each with a mark. `added` counts those before any failure.
  absl::Status AddRows(std::span<const std::string_view> cells, size_t bytes,
                       std::span<const uint64_t> marks, size_t& added);

  // How many each column has had.
  std::vector<uint64_t> nulls() const;

 private:
  // What the usual cells of a column need, in one cache line.
  struct Step {
    enum class Kind : uint8_t { kText, kTyped, kOther };

    record::ShortFieldWriter field;
    size_t position;
    Kind kind;
    ValueType type;
    uint64_t nulls = 0;
  };

  template <bool kEmptyAsNull>
  __attribute__((always_inline)) static Step* WriteUsual(Step* step, Step* end,
                                                         const std::string_view* row, char*& next);

  // For a cell that is not a usual short value. There are `room` bytes at `out`, and at the result
  // enough for the rest of the row. That is null for a fault.
  __attribute__((noinline)) char* WriteOther(const RuledColumn& column, std::string_view cell,
                                             size_t room, char* out, uint64_t& nulls);

  std::span<const RuledColumn> columns_;
  bool empty_as_null_;
  RecordBuffer& records_;
  size_t room_beyond_cells_ = record::kShortBytes;
  std::vector<Step> steps_;
  CellRule::Room room_;
  absl::Status fault_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_TEXT_ROW_ENCODER_H_
