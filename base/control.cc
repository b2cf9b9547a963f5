#include "curvesum/base/control.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "curvesum/base/status.h"

namespace curvesum {

namespace {

// If the system refuses a thread, this policy defers the work to the last wait.
constexpr std::launch kOnAnotherThread = std::launch::async | std::launch::deferred;

// Waking a thread costs more than shorter work saves. After such work the helper rests, and takes
// up an offer only when the rest is over.
constexpr std::chrono::microseconds kWorthAWaking(100);
constexpr std::chrono::milliseconds kRest(1);

bool IsStillRunning(const auto& future) {
  return future.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout;
}

}  // namespace

Control::~Control() {
  const std::scoped_lock lock(mutex_);
  ending_ = true;
  offered_or_ending_.notify_one();
  ending_only_.notify_one();
}

absl::Status Control::Check() {
  if (polls_here() && !stopped_for_good_) Run(poll_, /*for_good=*/true);
  return stopped_ ? absl::CancelledError("stopped") : absl::OkStatus();
}

absl::Status Control::Sleep(std::chrono::nanoseconds time) {
  constexpr std::chrono::nanoseconds kStep = std::chrono::milliseconds(20);
  for (; time.count() > 0 && Check().ok(); time -= kStep)
    std::this_thread::sleep_for(std::min(time, kStep));
  return stopped_ ? status() : absl::OkStatus();
}

absl::Status Control::CheckInWait() {
  const absl::Status status = Check();
  return stopped_for_good_ ? status : absl::OkStatus();
}

absl::Status Control::RunBoth(const std::function<absl::Status()>& here,
                              const std::function<absl::Status()>& beside) {
  if (!helper_.valid()) helper_ = std::async(kOnAnotherThread, [this] { Help(); });
  std::packaged_task<void()> task([&] { Run(beside); });
  const std::future<void> other = task.get_future();
  const auto swap_offer = [&] {
    const std::scoped_lock lock(mutex_);
    task.swap(offered_);
  };
  swap_offer();
  offered_or_ending_.notify_one();
  absl::Cleanup finish = [&] {
    swap_offer();
    if (task.valid()) task();
    while (IsStillRunning(other)) Check().IgnoreError();
  };
  Run(here);
  std::move(finish).Invoke();
  return status();
}

void Control::Help() {
  using Clock = std::chrono::steady_clock;
  std::unique_lock lock(mutex_);
  while (!ending_) {
    if (!offered_.valid()) offered_or_ending_.wait(lock);
    std::packaged_task<void()> task = std::move(offered_);
    lock.unlock();
    const Clock::time_point start = Clock::now();
    if (task.valid()) task();
    const bool was_short = Clock::now() - start < kWorthAWaking;
    lock.lock();
    if (was_short) ending_only_.wait_for(lock, kRest, [&] { return ending_; });
  }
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
  if (stopped_for_good_) return interrupt();
  interrupts_.push_back(std::move(interrupt));
}

absl::Status Control::Resume() {
  const std::scoped_lock lock(mutex_);
  if (stopped_for_good_) return status_;
  status_ = absl::OkStatus();
  stopped_ = false;
  return absl::OkStatus();
}

void Control::Run(const std::function<absl::Status()>& work, bool for_good) {
  absl::Status status;
  try {
    status = work();
  } catch (const std::bad_alloc&) {
    status = OutOfMemory();
  }
  if (status.ok()) return;
  const std::scoped_lock lock(mutex_);
  if (status_.ok() || (for_good && expects_failures_)) status_ = status;
  stopped_ = true;
  if (!for_good && expects_failures_) return;
  stopped_for_good_ = true;
  for (const std::function<void()>& interrupt : std::exchange(interrupts_, {})) interrupt();
}

absl::Status Control::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace curvesum
