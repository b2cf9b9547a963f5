#ifndef CURVESUM_VERIFY_REPAIR_TARGET_H_
#define CURVESUM_VERIFY_REPAIR_TARGET_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/table_rules.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sql/dialect.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {

// A unique or foreign key, all of whose columns are compared.
struct Constraint {
  enum class Kind : uint8_t { kUnique, kChild, kParent };

  Kind kind;
  std::vector<size_t> columns;
  std::string identity;  // It is the same at both ends of a foreign key.
  bool deferrable;
};

// A table that a script changes.
struct Target : SqlTable {
  // Fails if no script can. `shown` is its name in reports.
  static absl::StatusOr<Target> Of(SqlTable table, const std::optional<input::TableRules>& rules,
                                   const std::optional<std::string>& where, std::string shown);

  std::string NameOf(const input::TableLayout::Name& table) const;

  // As the column's keys see it, in lower case if they ignore that.
  std::optional<std::string> Folded(size_t column, const SqlCell& cell) const;
  bool Keeps(size_t column, const SqlRow& before, const SqlRow& after) const {
    return Folded(column, before[column]) == Folded(column, after[column]);
  }

  // The columns of a unique key that tell this row from all others, or null.
  const std::vector<size_t>* KeyOf(const SqlRow& row) const;

  std::string shown;
  std::vector<bool> nullable = {};
  std::vector<Constraint> constraints = {};
  absl::Status refusal_of_inserts = {};
  absl::Status refusal_without_key = {};
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_TARGET_H_
