#ifndef CURVESUM_INPUT_TYPED_PART_QUEUE_H_
#define CURVESUM_INPUT_TYPED_PART_QUEUE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/input/source.h"
#include "curvesum/input/typed/typed_table.h"

namespace curvesum::input {

// Hands out the chunks of a table's parts to threads, and keeps the error that comes first.
class PartQueue {
 public:
  // A part that is being read.
  struct Part {
    size_t number = 0;
    std::mutex mutex;  // Guards the rest.
    std::unique_ptr<Cursor> cursor;
    uint64_t rows_before = 0;  // In the table, before its next chunk.
    bool ended = false;
  };

  // Both arguments must outlive it.
  PartQueue(TypedTable& table, const ReadOptions& options) : table_(table), options_(options) {}

  // Fills the empty `chunk` from `part`, or from another that it puts there. Returns the number of
  // rows before it, or none if the thread has nothing more to do.
  std::optional<uint64_t> Next(std::shared_ptr<Part>& part, Chunk& chunk);

  // Only the rows before this one are still read.
  void Fail(uint64_t row, const absl::Status& status);

  // Requires that no thread is at work.
  const absl::Status& status() const { return status_; }

 private:
  std::shared_ptr<Part> Take(const std::shared_ptr<Part>& finished);
  absl::Status Fetch(Part& part, Chunk& chunk);

  TypedTable& table_;
  const ReadOptions& options_;
  std::atomic<uint64_t> failed_row_ = UINT64_MAX;

  std::mutex mutex_;  // Guards the rest.
  size_t next_part_ = 0;
  std::vector<std::shared_ptr<Part>> open_;
  absl::Status status_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TYPED_PART_QUEUE_H_
