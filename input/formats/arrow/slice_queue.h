#ifndef CURVESUM_INPUT_FORMATS_ARROW_SLICE_QUEUE_H_
#define CURVESUM_INPUT_FORMATS_ARROW_SLICE_QUEUE_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <limits>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <variant>

#include "absl/status/status.h"
#include "curvesum/input/formats/arrow/stream.h"
#include "curvesum/table/arrow/encoders.h"

namespace curvesum::input {

using ArrowEncoder = std::variant<table::ArrowValueReader, table::ArrowRowEncoder>;

// Hands slices of arrays from the thread that reads a stream to those that encode them, and keeps
// the error that comes first in the input.
class SliceQueue {
 public:
  struct Task {
    table::ArrowSlice slice;
    std::shared_ptr<const OwnedArray> array;
    std::shared_ptr<const ArrowEncoder> encoder;

    int64_t first_row() const { return slice.rows_before + slice.start; }
  };

  // Stands for the row of an error that stops all work at once.
  static constexpr int64_t kBeforeAllRows = -1;

  // These are for the reading thread. It alone releases arrays, since a producer may require that.
  void Push(OwnedArray array, std::shared_ptr<const ArrowEncoder> encoder);
  void ReleaseFinishedArrays();
  void Close();
  // Returns whether every task that was taken is finished, after a wait of at most `time`.
  bool WaitUntilIdle(std::chrono::milliseconds time);
  int64_t rows() const { return rows_; }
  bool HasTasks(int count);

  // Returns none if nothing is left, or without `wait` if nothing is there now. Each task must be
  // given back to Finish.
  std::optional<Task> Take(bool wait);
  void Finish(Task task, const absl::Status& status);

  void Fail(int64_t row, const absl::Status& status);
  // Whether an error makes the rows from `row` on pointless.
  bool HasFailedBefore(int64_t row) const { return failed_row_ <= row; }
  absl::Status status();

 private:
  std::list<std::shared_ptr<const OwnedArray>> arrays_;
  int64_t rows_ = 0;
  std::atomic<int64_t> failed_row_ = std::numeric_limits<int64_t>::max();

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable changed_;
  std::deque<Task> waiting_;  // The part of each array that is still to be taken.
  int running_ = 0;
  bool closed_ = false;
  absl::Status status_;
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_FORMATS_ARROW_SLICE_QUEUE_H_
