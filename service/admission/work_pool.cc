#include "curvesum/service/admission/work_pool.h"

#include <algorithm>

namespace curvesum::service {

WorkPool::WorkPool(int threads) {
  for (int i = 0; i < threads; ++i) threads_.emplace_back([this] { Work(); });
}

WorkPool::~WorkPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  has_work_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void WorkPool::Submit(SlicedJob& job) {
  {
    const std::scoped_lock lock(mutex_);
    new_.push_back(&job);
  }
  has_work_.notify_one();
}

void WorkPool::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    has_work_.wait(lock, [this] { return stopping_ || !new_.empty() || !started_.empty(); });
    if (new_.empty() && started_.empty()) return;
    const bool take_new = started_.empty() || (new_is_next_ && !new_.empty());
    new_is_next_ = !take_new;
    if (take_new) {
      StartNew(lock);
    } else {
      RunNextSlices(lock);
    }
  }
}

void WorkPool::StartNew(std::unique_lock<std::mutex>& lock) {
  SlicedJob& job = *new_.front();
  new_.pop_front();
  lock.unlock();
  const size_t slices = job.Cancelled() ? 0 : job.Start();
  if (slices <= 1) {
    const bool wanted = !job.Cancelled();
    if (wanted && slices == 1) job.RunSlice(0);
    job.End(wanted);
    lock.lock();
    return;
  }
  lock.lock();
  job.slices_ = slices;
  job.started_ = 0;
  job.queued_ = true;
  started_.push_back(&job);
  has_work_.notify_all();
}

void WorkPool::RunNextSlices(std::unique_lock<std::mutex>& lock) {
  // A job's working space is then still in the cache.
  constexpr int kMostInARow = 8;
  SlicedJob& job = *started_.front();
  for (int run = 0; run == 0 || (run < kMostInARow && job.queued_ && new_.empty()); ++run) {
    started_.erase(std::ranges::find(started_, &job));
    job.queued_ = false;
    if (job.Cancelled()) break;
    const size_t slice = job.started_++;
    job.queued_ = job.started_ < job.slices_;
    if (job.queued_) started_.push_back(&job);
    ++job.running_;
    lock.unlock();
    job.RunSlice(slice);
    lock.lock();
    --job.running_;
  }
  if (job.queued_ || job.running_ > 0) return;
  const bool all_slices_ran = job.started_ == job.slices_;
  lock.unlock();
  job.End(all_slices_ran);
  lock.lock();
}

}  // namespace curvesum::service
