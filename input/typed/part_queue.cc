#include "curvesum/input/typed/part_queue.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "curvesum/base/status.h"

namespace curvesum::input {

std::optional<uint64_t> PartQueue::Next(std::shared_ptr<Part>& part, Chunk& chunk) {
  if (part == nullptr) part = Take(nullptr);
  for (; part != nullptr; part = Take(part)) {
    std::unique_lock lock(part->mutex);
    const uint64_t rows_before = part->rows_before;
    if (part->ended || rows_before >= failed_row_) continue;
    absl::Status status = Fetch(*part, chunk);
    if (const uint64_t read = rows_before + chunk.rows; !status.ok() && read > 0)
      status = At(absl::StrCat("after row ", read), status);
    part->rows_before += chunk.rows;
    part->ended = !status.ok() || chunk.rows == 0;
    lock.unlock();
    if (status.ok() && chunk.rows == 0) continue;
    if (status.ok()) status = part->cursor->Complete(chunk);
    if (status.ok()) return rows_before;
    Fail(rows_before, status);
    break;
  }
  return std::nullopt;
}

absl::Status PartQueue::Fetch(Part& part, Chunk& chunk) {
  if (part.cursor == nullptr) {
    CURVESUM_ASSIGN_OR_RETURN(part.cursor, table_.Open(part.number));
  }
  return part.cursor->Fetch(chunk);
}

std::shared_ptr<PartQueue::Part> PartQueue::Take(const std::shared_ptr<Part>& finished) {
  const std::vector<uint64_t>& starts = table_.description().rows_before_parts;
  const std::scoped_lock lock(mutex_);
  std::erase(open_, finished);
  while (next_part_ < starts.size() && !options_.Wants(next_part_)) ++next_part_;
  if (next_part_ < starts.size() && status_.ok()) {
    Part& part = *open_.emplace_back(std::make_shared<Part>());
    part.rows_before = starts[next_part_];
    part.number = next_part_++;
  }
  return open_.empty() ? nullptr : open_.back();
}

void PartQueue::Fail(uint64_t row, const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  if (row >= failed_row_) return;
  failed_row_ = row;
  status_ = status;
}

}  // namespace curvesum::input
