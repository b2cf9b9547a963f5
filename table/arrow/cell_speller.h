#ifndef CURVESUM_TABLE_ARROW_CELL_SPELLER_H_
#define CURVESUM_TABLE_ARROW_CELL_SPELLER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/record/json_writer.h"
#include "curvesum/table/arrow/cells.h"
#include "curvesum/table/cell_rule.h"

namespace curvesum::table {

// Spells a cell of any type, nested or not. Each thread needs its own.
class ArrowCellSpeller {
 public:
  // The result lasts until the next call.
  absl::StatusOr<Cell> Spell(const ArrowCells& cells, int64_t row);

 private:
  absl::StatusOr<std::string_view> SpellFlat(const ArrowCells& cells, int64_t slot);
  absl::Status Write(const ArrowCells& cells, int64_t row, record::JsonWriter& json);
  absl::Status WriteNested(const ArrowCells& cells, int64_t slot, record::JsonWriter& json);
  absl::Status WriteEntry(const ArrowCells& entries, int64_t row, record::JsonWriter& json);

  std::string flat_;
  std::string nested_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_ARROW_CELL_SPELLER_H_
