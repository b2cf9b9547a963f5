#ifndef CURVESUM_TABLE_RECORD_BUFFER_H_
#define CURVESUM_TABLE_RECORD_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "curvesum/base/buffer.h"

namespace curvesum::table {

// The most elements in a batch: a multiple of the library's own, and few enough to stay in cache.
inline constexpr size_t kBatchElements = 2048;

// Holds records end to end, and hands them on in batches while they are still in the cache. Its
// user writes each record straight into it:
//
//   char* out = buffer.RoomAt(buffer.next(), size);  // again, as often as the record needs
//   buffer.EndRecord(writer.Write(value, out), row);
class RecordBuffer {
 public:
  // Takes records with the marks that they were ended with. It may overwrite the marks.
  using Consumer = std::function<absl::Status(std::span<const std::string_view> records,
                                              std::span<uint64_t> marks)>;

  explicit RecordBuffer(Consumer consumer) : consumer_(std::move(consumer)) {}

  // Where the record that is being written starts.
  char* next() const { return next_; }

  // `out` is the end of what has been written of that record. Returns where it lies once there is
  // room for `size` more bytes, which must not be 0. Throws std::bad_alloc as a vector does.
  char* RoomAt(char* out, size_t size) {
    return size <= static_cast<size_t>(end_ - out) ? out : MakeRoom(out, size);
  }

  // `mark` is whatever tells the consumer where the record came from.
  void EndRecord(char* out, uint64_t mark) {
    records_[count_] = {next_, out};
    marks_[count_] = mark;
    next_ = out;
    if (++count_ == kBatchElements) Flush().IgnoreError();  // The error is kept.
  }

  // Hands over the records that have been ended. Returns the consumer's first error, after which it
  // was given nothing.
  const absl::Status& Flush();
  bool failed() const { return !status_.ok(); }

  // How many records have been flushed.
  uint64_t flushed() const { return flushed_; }

 private:
  char* MakeRoom(char* out, size_t size);

  Consumer consumer_;
  Buffer bytes_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  std::vector<std::string_view> records_ = std::vector<std::string_view>(kBatchElements);
  std::vector<uint64_t> marks_ = std::vector<uint64_t>(kBatchElements);
  size_t count_ = 0;
  uint64_t flushed_ = 0;
  absl::Status status_;
};

}  // namespace curvesum::table

#endif  // CURVESUM_TABLE_RECORD_BUFFER_H_
