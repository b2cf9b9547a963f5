#ifndef CURVESUM_VERIFY_REPAIR_REPAIR_H_
#define CURVESUM_VERIFY_REPAIR_REPAIR_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/adjusted_source.h"
#include "curvesum/input/options/options.h"
#include "curvesum/input/source.h"
#include "curvesum/verify/diff/result.h"
#include "curvesum/verify/repair/outside_rows.h"
#include "curvesum/verify/repair/plan.h"
#include "curvesum/verify/repair/target.h"
#include "curvesum/verify/repair/values.h"
#include "curvesum/verify/sides/limits.h"
#include "curvesum/verify/sides/side.h"
#include "curvesum/verify/sql/sql_table.h"

namespace curvesum::verify {

// Turns the changes of a diff into the script of --sql. After a refusal it takes no more, and the
// diff can still be reported whole.
class Repair {
 public:
  // One side's table, as it is compared.
  struct Side {
    const input::Schema& schema;
    const input::Adjustment& adjustment;
    input::InputOptions options;
    LiveTable* table;
    bool is_live;  // Whether the snapshot of its scan ends before the changes come.
  };

  // Fails if the file could not be made.
  static absl::StatusOr<std::unique_ptr<Repair>> Create(std::string path, MemoryLimits memory);

  // The columns by which the rows of the right side had best be paired, or none.
  static std::vector<std::string> KeyOf(const Side& right);

  // Comes before the changes of each table, which are to be read exactly. `name` is for messages.
  void BeginTable(const std::string& name, const Side& left, const Side& right);
  // They have all the rows of their keys. It leaves out those that are undecided.
  void Add(std::span<const Change> changes, std::span<const size_t> key);
  void Refuse(const std::string& name, const absl::Status& why);

  // Writes the file whole, or else gives the first refusal.
  absl::StatusOr<ScriptTotals> Finish(const std::array<std::string, 2>& sources);

 private:
  Repair(std::string path, MemoryLimits memory) : totals_{std::move(path)}, plan_(memory) {}

  absl::Status Take(std::span<Change> changes, std::span<const size_t> key);
  // For that many copies of the rows. Either may be null.
  absl::Status AddChange(const DifferingRow* left, const DifferingRow* right, uint64_t rows,
                         std::span<const size_t> key);
  absl::Status Verify(const SqlRow& row);
  absl::StatusOr<SqlRow> NewRow(const DifferingRow& left, const DifferingRow* right,
                                const SqlRow& before) const;
  absl::Status CountCopies(const DifferingRow& of, const SqlRow& row, uint64_t copies);
  absl::Status Write(const std::array<std::string, 2>& sources);

  ScriptTotals totals_;
  Plan plan_;
  absl::Status refusal_;
  std::optional<SqlTable> any_table_;  // Of the right side, for its engine and its settings.

  // These are of the present table. It is refused only once it needs a change.
  std::string name_;
  std::vector<GivenColumn> given_;
  absl::StatusOr<Target> next_target_;
  std::optional<uint32_t> target_;
  std::optional<OutsideRows> outside_;
  std::unordered_set<const DifferingRow*> counted_;  // Among the present changes.
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_REPAIR_REPAIR_H_
