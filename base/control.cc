#include "curvesum/base/control.h"

#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "curvesum/base/status.h"

namespace curvesum {

namespace {

// If the system refuses a thread, this policy defers the work to the last wait.
constexpr std::launch kOnAnotherThread = std::launch::async | std::launch::deferred;

bool IsStillRunning(const auto& future) {
  return future.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout;
}

}  // namespace

absl::Status Control::Check() {
  if (polls_here() && !stopped_) Run(poll_);
  return stopped_ ? absl::CancelledError("stopped") : absl::OkStatus();
}

absl::Status Control::RunBoth(const std::function<absl::Status()>& here,
                              const std::function<absl::Status()>& beside) {
  const std::future<void> other = std::async(kOnAnotherThread, [&] { Run(beside); });
  Run(here);
  while (IsStillRunning(other)) Check().IgnoreError();
  other.wait();
  return status();
}

absl::Status Control::Watch(const std::function<absl::Status()>& work) {
  if (!polls_here()) return work();
  std::future<absl::Status> result = std::async(kOnAnotherThread, work);
  while (IsStillRunning(result)) Check().IgnoreError();
  const absl::Status own = result.get();
  return stopped_ ? status() : own;
}

absl::Status Control::WatchOrLeave(std::function<void()> work) {
  std::packaged_task<void()> task(std::move(work));
  std::future<void> done = task.get_future();
  std::thread thread(std::move(task));
  // The process may be about to end, which a thread that is still busy, or still freeing what its
  // libraries keep for it, would not survive.
  while (IsStillRunning(done)) {
    if (Check().ok()) continue;
    const bool ended = done.wait_for(std::chrono::milliseconds(500)) == std::future_status::ready;
    ended ? thread.join() : thread.detach();
    return status();
  }
  thread.join();
  done.get();
  return absl::OkStatus();
}

void Control::OnStop(std::function<void()> interrupt) {
  const std::scoped_lock lock(mutex_);
  if (stopped_) return interrupt();
  interrupts_.push_back(std::move(interrupt));
}

void Control::Run(const std::function<absl::Status()>& work) {
  absl::Status status;
  try {
    status = work();
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  if (status.ok()) return;
  const std::scoped_lock lock(mutex_);
  status_.Update(status);
  stopped_ = true;
  for (const std::function<void()>& interrupt : std::exchange(interrupts_, {})) interrupt();
}

absl::Status Control::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace curvesum
