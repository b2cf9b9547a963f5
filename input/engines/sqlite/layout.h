#ifndef CURVESUM_INPUT_ENGINES_SQLITE_LAYOUT_H_
#define CURVESUM_INPUT_ENGINES_SQLITE_LAYOUT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "curvesum/input/engines/sqlite/connection.h"
#include "curvesum/input/table_rules.h"

namespace curvesum::input {

// Reads the layouts of tables. The foreign keys are asked for once, for them all.
class SqliteLayouts {
 public:
  absl::StatusOr<TableLayout> Of(SqliteConnection& connection, const std::string& table);

 private:
  std::optional<std::vector<TableLayout::ForeignKey>> foreign_keys_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_SQLITE_LAYOUT_H_
