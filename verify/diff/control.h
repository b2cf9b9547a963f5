#ifndef CURVESUM_VERIFY_DIFF_CONTROL_H_
#define CURVESUM_VERIFY_DIFF_CONTROL_H_

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/status/status.h"

namespace curvesum::verify {

// Lets a job be stopped, on all its threads, by its caller or by a failure on one side.
class Control {
 public:
  // `poll` is only ever called on this thread. An error from it stops the job.
  explicit Control(std::function<absl::Status()> poll = {}) : poll_(std::move(poll)) {}

  // Fails once the job should stop. Any thread calls it, often.
  absl::Status Check();

  // Runs `here` on this thread and `beside` on another, and returns the error that came first.
  absl::Status RunBoth(const std::function<absl::Status()>& here,
                       const std::function<absl::Status()>& beside);

 private:
  void Run(const std::function<absl::Status()>& work);
  absl::Status status();

  std::function<absl::Status()> poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  absl::Status status_;
};

}  // namespace curvesum::verify

#endif  // CURVESUM_VERIFY_DIFF_CONTROL_H_
