#ifndef CURVESUM_SERVICE_ADMISSION_WORK_POOL_H_
#define CURVESUM_SERVICE_ADMISSION_WORK_POOL_H_

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace curvesum::service {

// Work that can be cut into slices, each of which should take under a millisecond.
class SlicedJob {
 public:
  virtual ~SlicedJob() = default;

  // Runs first, and returns the number of slices.
  virtual size_t Start() = 0;
  // Slices may run at the same time, and in any order.
  virtual void RunSlice(size_t slice) = 0;
  // Once this is true, no more slices start. It must be quick.
  virtual bool Cancelled() const = 0;
  // Runs last, when no slice is running. The job may then be destroyed or submitted again.
  virtual void End(bool all_slices_ran) = 0;

 private:
  friend class WorkPool;
  size_t slices_ = 0;
  size_t started_ = 0;
  size_t running_ = 0;
  bool queued_ = false;
};

// A fixed number of threads that take turns between new jobs and the slices of started ones, and
// among those in rotation. So a large job can use every thread, a small one waits for about a
// slice, and neither kind can starve the other.
class WorkPool {
 public:
  explicit WorkPool(int threads);
  // Finishes every job first.
  ~WorkPool();

  // Never blocks. The job must live until its End.
  void Submit(SlicedJob& job);

 private:
  void Work();
  // These are called with the lock held, and release it while the job's code runs.
  void StartNew(std::unique_lock<std::mutex>& lock);
  void RunNextSlices(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<SlicedJob*> new_;
  std::deque<SlicedJob*> started_;
  bool new_is_next_ = true;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_ADMISSION_WORK_POOL_H_
