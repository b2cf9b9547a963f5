#ifndef CURVESUM_INPUT_TYPED_STREAM_QUEUE_H_
#define CURVESUM_INPUT_TYPED_STREAM_QUEUE_H_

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

// Hands out the chunks of a table's streams to threads, and keeps the error that comes first.
class StreamQueue {
 public:
  // A stream that is being read.
  struct Stream {
    size_t number = 0;
    std::mutex mutex;  // Guards the rest.
    std::unique_ptr<Cursor> cursor;
    uint64_t rows_before = 0;  // In the table, before its next chunk.
    bool ended = false;
  };

  // Both arguments must outlive it.
  StreamQueue(TypedTable& table, const ReadOptions& options) : table_(table), options_(options) {}

  // Fills the empty `chunk` from `stream`, or from another that it puts there. Returns the number
  // of rows before it, or none if the thread has nothing more to do.
  std::optional<uint64_t> Next(std::shared_ptr<Stream>& stream, Chunk& chunk);

  // Only the rows before this one are still read.
  void Fail(uint64_t row, const absl::Status& status);

  // Requires that no thread is at work.
  const absl::Status& status() const { return status_; }

 private:
  std::shared_ptr<Stream> Take(const std::shared_ptr<Stream>& finished);
  absl::Status Fetch(Stream& stream, Chunk& chunk);

  TypedTable& table_;
  const ReadOptions& options_;
  std::atomic<uint64_t> failed_row_ = UINT64_MAX;

  std::mutex mutex_;  // Guards the rest.
  size_t next_stream_ = 0;
  std::vector<std::shared_ptr<Stream>> open_;
  absl::Status status_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_TYPED_STREAM_QUEUE_H_
