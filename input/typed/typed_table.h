// What a reader of Parquet, a database or a tree supplies. The choice of columns, the records and
// the threads are left to typed_source.h.

#ifndef CURVESUM_INPUT_TYPED_TYPED_TABLE_H_
#define CURVESUM_INPUT_TYPED_TYPED_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/interface.h"
#include "curvesum/input/formats/arrow/stream.h"
#include "curvesum/input/source.h"
#include "curvesum/table/arrow/abi.h"
#include "curvesum/table/carried_type.h"
#include "curvesum/table/spelled_rows.h"

namespace curvesum::input {

// Some rows, as one thread holds them.
struct Chunk {
  // A cursor stops at about this size, which stays in the cache.
  static constexpr size_t kBytes = size_t{128} << 10;

  explicit Chunk(size_t width) : spelled(width), printed(width) {}

  uint64_t rows = 0;
  uint64_t skipped = 0;          // The rows just before these that were not wanted.
  std::optional<uint64_t> part;  // As in Batch.
  table::SpelledRows spelled;
  // If details were asked for, an engine may fill these for each row. See RowDetails.
  table::SpelledRows printed;
  std::vector<uint64_t> versions;
  OwnedArray array;  // In place of `spelled`, if the layout is Arrow's.
  std::string raw;   // What Cursor::Fetch leaves for Cursor::Complete.
};

// One reading of one stream of a table.
class Cursor : public Interface {
 public:
  // Gets the next rows into an empty chunk, or none at the end. Calls do not overlap.
  virtual absl::Status Fetch(Chunk& chunk) = 0;

  // The work on a fetched chunk that can overlap any other call.
  virtual absl::Status Complete(Chunk& /*chunk*/) const { return absl::OkStatus(); }
};

class TypedTable : public Interface {
 public:
  struct Description {
    std::vector<std::string> names = {};
    std::vector<std::string> native_types = {};  // For each name, if the engine tells them.
    std::vector<std::string> key = {};
    // Why there may be more columns than these, which is an error unless the user lists some.
    absl::Status hidden_columns = {};
    // A stream is a run of rows that can be read beside the others.
    std::vector<uint64_t> rows_before_streams = {0};
    Origins::Unit unit = Origins::Unit::kNone;
    bool may_be_empty = false;  // Without --allow-empty.
    std::vector<NotCompared> not_compared = {};
    bool can_be_narrowed = false;
    table::Engine engine = table::Engine::kNone;
  };

  // The types of the columns in each chunk: those of spelled cells, or else an Arrow schema.
  using Layout =
      std::variant<std::vector<std::optional<table::OwnType>>, Owned<table::ArrowSchema>>;

  const Description& description() const { return description_; }

  // Is called once, before Open, with rising positions among the names.
  virtual absl::StatusOr<Layout> Select(std::span<const size_t> positions) = 0;

  // Asks for the timestamps of one selected column as they were written, if only some have an
  // offset.
  virtual void KeepOffsets(size_t /*cell*/) {}

  // Calls for different streams may overlap. The cursor must outlive neither the table nor
  // `options`.
  virtual absl::StatusOr<std::unique_ptr<Cursor>> Open(size_t stream,
                                                       const ReadOptions& options) = 0;

 protected:
  Description description_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TYPED_TYPED_TABLE_H_
