#ifndef CURVESUM_VERIFY_DIFF_RESULT_H_
#define CURVESUM_VERIFY_DIFF_RESULT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/interface.h"
#include "curvesum/hash/fingerprint.h"
#include "curvesum/input/source.h"
#include "curvesum/record/value_type.h"
#include "curvesum/verify/sides/side.h"

namespace curvesum::verify {

// A row, or another element, that one side has more often than the other.
struct DifferingRow {
  Fingerprint fingerprint;
  uint64_t count;                           // How many times more.
  std::optional<std::string_view> element;  // None if only a sketch has it.
  Occurrences occurrences;
  bool undecided = false;  // In a live diff. The others are different.
  // For a repair: the row as input::RowDetails has it. If the other side has this element too, it
  // has `twins` copies as `twin`.
  std::string_view exact = {};
  std::string_view twin = {};
  uint64_t twins = 0;
  size_t focus = 0;  // Where a bare element first differs from the other side's most similar one.
};

// A row of one side, or a changed row as the left and the right have it.
using Change = std::array<const DifferingRow*, 2>;

// A column that differs in the pairs that were examined.
struct Finding {
  std::string column;
  uint64_t pairs = 0;
  std::string cause = {};               // What its differences have in common, if anything.
  std::vector<std::string> flags = {};  // The arguments that would make its cells match.
  // Lines of a config file that they need too, since the flag would change other tables.
  std::vector<std::string> config = {};
};

// What a move from the left to the right would trip over, although the rows may agree.
struct Note {
  enum class Kind : uint8_t { kSequence, kPrimaryKey, kNotNull, kNarrowerType };

  Kind kind;
  size_t side;         // The one that has the fault.
  std::string column;  // Empty for a key.
  std::string text;
};

// Where a table stands among those of two databases or folders.
struct TableInSet {
  std::string name = {};
  size_t index = 0;
  size_t count = 0;
  size_t longest_name = 0;               // In bytes.
  std::optional<size_t> only_side = {};  // Set if the other side has no such table.
  bool of_folders = false;
  std::string right_name = {};  // Set if the right side has another name for it.

  bool is_last() const { return index + 1 == count; }
};

// What became of the keys that differed in the snapshots of a live diff.
struct LiveOutcome {
  uint64_t settled = 0;
  uint64_t undecided = 0;
  uint64_t different = 0;
  uint64_t waited_seconds =
      0;                   // Set if rows are different for lasting so long, and not by a position.
  std::string cause = {};  // Why some are undecided.
};

struct ScriptTotals {
  std::string file;
  uint64_t inserts = 0;  // Of rows.
  uint64_t updates = 0;
  uint64_t deletes = 0;
  bool omits_undecided = false;
};

struct DiffResult {
  enum class Rows : uint8_t {
    kCounted,      // The counts are exact, and the digests confirm them.
    kEstimated,    // They differ, in more rows than a sketch holds.
    kNotCompared,  // The columns do not allow it, a side lacks the table, or it cannot be read.
  };

  struct SideResult {
    std::string name;
    bool is_sketch = false;
    std::string digest = {};  // Of the common columns.
    int64_t elements = 0;
    uint64_t only = 0;  // The copies that the other side lacks, those of changed rows included.
    std::vector<std::string> only_columns = {};
    std::vector<std::pair<std::string, ValueType>> carried_types = {};  // From the other side.
    input::Origins origins = {};
  };

  std::array<SideResult, 2> sides;
  std::optional<TableInSet> table = {};
  input::Schema schema = {};     // The common columns.
  std::vector<size_t> key = {};  // Among those.
  Rows rows = Rows::kCounted;
  uint64_t estimate = 0;                 // Of the sum of both sides' `only`.
  size_t capacity = 0;                   // Of the sketch that was too small.
  std::optional<uint64_t> changed = {};  // Once all the rows have been paired.
  // For each column, how many of the `pairs_counted` changed rows differ in it. Those are all of
  // them if `changed` is set.
  std::vector<uint64_t> changed_by_column = {};
  uint64_t pairs_counted = 0;
  uint64_t within_tolerance = 0;  // Pairs of rows, which no other count includes.
  uint64_t shown = 0;             // Changes.
  bool all_shown = true;
  uint64_t pairs_examined = 0;
  std::vector<Finding> findings = {};
  std::vector<std::string> warnings = {};
  std::vector<input::NotCompared> not_compared = {};  // For the last table, that of them all.
  bool of_lines = false;
  std::string error = {};  // Why the table could not be compared to its end.
  // Names that differ and were paired, as the left and the right have them.
  std::vector<std::array<std::string, 2>> paired_columns = {};
  std::vector<Note> notes = {};
  bool notes_differ = false;  // Whether there are some, and they count as differences.

  std::optional<LiveOutcome> live = {};
  bool being_written = false;               // Whether rows differ, and --live may know better.
  std::optional<ScriptTotals> script = {};  // For the last table, once it has been written.

  void Fail(const absl::Status& status) {
    error = status.message();
    rows = Rows::kNotCompared;
    changed.reset();
  }

  bool columns_differ() const {
    return !sides[0].only_columns.empty() || !sides[1].only_columns.empty();
  }
  bool rows_differ() const {
    return rows != Rows::kCounted || sides[0].only != 0 || sides[1].only != 0;
  }
  bool same() const { return !columns_differ() && !rows_differ() && !notes_differ; }
  // Whether it is not the same, and yet nothing in it is known to differ.
  bool is_undecided() const {
    return live && live->undecided != 0 && live->different == 0 && !columns_differ() &&
           !notes_differ;
  }
  // Whether --quiet leaves it out.
  bool is_unremarkable() const { return table && same() && notes.empty(); }
  // Whether the rows that were shown account exactly for the difference of the digests.
  bool complete() const { return rows == Rows::kCounted && all_shown; }
};

// Takes a diff's result as it becomes known, or one for each table in turn. An error stops the
// diff.
class DiffListener : public Interface {
 public:
  // Comes once the counts are known. `result` lasts until End returns.
  virtual absl::Status Begin(const DiffResult& result) = 0;
  virtual absl::Status Show(const Change& change) = 0;
  virtual absl::Status End() = 0;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_RESULT_H_
