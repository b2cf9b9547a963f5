#include "curvesum/input/typed/stream_queue.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::input {

std::optional<uint64_t> StreamQueue::Next(std::shared_ptr<Stream>& stream, Chunk& chunk) {
  if (stream == nullptr) stream = Take(nullptr);
  for (; stream != nullptr; stream = Take(stream)) {
    std::unique_lock lock(stream->mutex);
    if (stream->ended || stream->rows_before >= failed_row_) continue;
    absl::Status status = Fetch(*stream, chunk);
    const uint64_t rows_before = stream->rows_before += std::exchange(chunk.skipped, 0);
    if (const uint64_t read = rows_before + chunk.rows; !status.ok() && read > 0)
      status = At(absl::StrCat("after row ", read), status);
    stream->rows_before += chunk.rows;
    stream->ended = !status.ok() || chunk.rows == 0;
    lock.unlock();
    if (status.ok() && chunk.rows == 0) continue;
    if (status.ok()) status = stream->cursor->Complete(chunk);
    if (status.ok()) return rows_before;
    Fail(rows_before, status);
    break;
  }
  return std::nullopt;
}

absl::Status StreamQueue::Fetch(Stream& stream, Chunk& chunk) {
  if (stream.cursor == nullptr) {
    CURVESUM_ASSIGN_OR_RETURN(stream.cursor, table_.Open(stream.number, options_));
  }
  return stream.cursor->Fetch(chunk);
}

std::shared_ptr<StreamQueue::Stream> StreamQueue::Take(const std::shared_ptr<Stream>& finished) {
  const std::vector<uint64_t>& starts = table_.description().rows_before_streams;
  const std::scoped_lock lock(mutex_);
  std::erase(open_, finished);

  if (next_stream_ < starts.size() && status_.ok()) {
    Stream& stream = *open_.emplace_back(std::make_shared<Stream>());
    stream.rows_before = starts[next_stream_];
    stream.number = next_stream_++;
  }
  return open_.empty() ? nullptr : open_.back();
}

void StreamQueue::Fail(uint64_t row, const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  if (row >= failed_row_) return;
  failed_row_ = row;
  status_ = status;
}

}  // namespace curvesum::input
