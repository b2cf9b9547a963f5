#include "curvesum/input/formats/arrow/slice_queue.h"

#include <utility>

namespace curvesum::input {
namespace {

// About a millisecond of work.
constexpr int64_t kSliceRows = 8192;

}  // namespace

void SliceQueue::Push(OwnedArray array, std::shared_ptr<const ArrowEncoder> encoder) {
  if (array->length == 0) return;
  const auto& shared = arrays_.emplace_back(std::make_shared<const OwnedArray>(std::move(array)));
  const table::ArrowArray& whole = **shared;
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({{&whole, 0, whole.length, rows_}, shared, std::move(encoder)});
  rows_ += whole.length;
  changed_.notify_all();
}

void SliceQueue::ReleaseFinishedArrays() {
  std::list<std::shared_ptr<const OwnedArray>> finished;  // Released once the lock is.
  const std::scoped_lock lock(mutex_);
  for (auto next = arrays_.begin(); next != arrays_.end();) {
    const auto array = next++;
    if (array->use_count() == 1) finished.splice(finished.end(), arrays_, array);
  }
}

void SliceQueue::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

bool SliceQueue::WaitUntilIdle(std::chrono::milliseconds time) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, time, [this] { return running_ == 0; });
}

bool SliceQueue::HasTasks(int count) {
  const std::scoped_lock lock(mutex_);
  return std::ssize(waiting_) >= count ||
         (!waiting_.empty() && rows_ - waiting_.front().first_row() >= count * kSliceRows);
}

std::optional<SliceQueue::Task> SliceQueue::Take(bool wait) {
  std::unique_lock lock(mutex_);
  if (wait) changed_.wait(lock, [this] { return closed_ || !waiting_.empty(); });
  if (waiting_.empty() || HasFailedBefore(waiting_.front().first_row())) return std::nullopt;
  Task task = waiting_.front();
  if (task.slice.stop - task.slice.start <= kSliceRows) {
    waiting_.pop_front();
  } else {
    task.slice.stop = waiting_.front().slice.start += kSliceRows;
  }
  ++running_;
  return task;
}

void SliceQueue::Finish(Task task, const absl::Status& status) {
  if (!status.ok()) Fail(task.first_row(), status);
  const std::scoped_lock lock(mutex_);
  task.array = nullptr;
  if (--running_ == 0 && closed_) changed_.notify_all();
}

void SliceQueue::Fail(int64_t row, const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  if (HasFailedBefore(row)) return;
  failed_row_ = row;
  status_ = status;
  closed_ = true;
  changed_.notify_all();
}

absl::Status SliceQueue::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace curvesum::input
