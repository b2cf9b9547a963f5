#ifndef CURVESUM_INPUT_ENGINES_KEYED_TABLE_H_
#define CURVESUM_INPUT_ENGINES_KEYED_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/input/source.h"
#include "curvesum/input/typed/typed_table.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {

// A table whose rows come one at a time, and mostly in the order of a key. A reading notes the key
// with which each part begins, so that a later one can ask for a range. If the rows had another
// order, it gets other rows, which the caller sees.
class KeyedTable : public TypedTable {
 public:
  absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t stream, const ReadOptions& options) final;

 protected:
  using Key = std::vector<std::string>;  // A literal for each of its columns.

  struct Range {
    const Key* first;  // Either is null at that end of the table.
    const Key* after;
    uint64_t rows;
  };

  // The place of a column of the key in a list for SELECT, to which it is added if need be.
  static size_t PlaceIn(std::vector<std::string>& list, const std::string& column);

  virtual bool has_key() const = 0;
  // Runs the statement for all the rows, or for a range. It may follow the condition, if that is
  // not empty.
  virtual absl::Status Start(const std::optional<Range>& range, const std::string& condition) = 0;
  // Returns false after the last.
  virtual absl::StatusOr<bool> AddNextRow(table::SpelledRows& rows) = 0;
  // Fills the last row of Chunk::printed for the row that was added last.
  virtual void PrintRow(table::SpelledRows& printed) = 0;
  // Of the row that was added last. None if it has no literal.
  virtual std::optional<Key> KeyOfRow() = 0;
  // Comes after each chunk.
  virtual absl::Status Pause() { return absl::OkStatus(); }

 private:
  class Rows;

  struct Part {
    Key first;
    uint64_t rows = 0;
    uint64_t chunks = 0;
  };

  // None if all the rows are wanted.
  std::optional<std::vector<Range>> WantedRanges(const ReadOptions& options) const;
  // Comes after the first row of a chunk.
  void BeginPartIfDue();

  std::vector<Part> parts_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_KEYED_TABLE_H_
