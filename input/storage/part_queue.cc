#include "curvesum/input/storage/part_queue.h"

#include <algorithm>
#include <utility>

namespace curvesum::input {

absl::StatusOr<std::unique_ptr<File>> PartQueue::Open(size_t index) {
  std::unique_lock lock(mutex_);
  for (; next_ < count_ && ahead_.size() < storage_.parts_ahead(); ++next_) {
    const std::string path = path_of_(next_);
    if (path.empty()) continue;
    // An error comes again in its turn.
    if (absl::StatusOr<std::unique_ptr<File>> file = storage_.OpenPart(path); file.ok()) {
      (*file)->Prefetch(ends_);
      ahead_[next_] = *std::move(file);
    }
  }
  if (auto opened = ahead_.extract(index)) return std::move(opened.mapped());
  next_ = std::max(next_, index + 1);
  lock.unlock();
  return storage_.OpenPart(path_of_(index));
}

}  // namespace curvesum::input
