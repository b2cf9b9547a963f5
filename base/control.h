#ifndef CURVESUM_BASE_CONTROL_H_
#define CURVESUM_BASE_CONTROL_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace curvesum {

// Lets a job be stopped, on all its threads, by its caller or by a failure on one side.
class Control {
 public:
  // `poll` is only ever called on this thread. An error from it stops the job for good. `say` shows
  // the user a line, and is called on any thread.
  explicit Control(std::function<absl::Status()> poll = {},
                   std::function<void(std::string_view)> say = {})
      : poll_(std::move(poll)), say_(std::move(say)) {}
  Control(const Control&) = delete;
  Control& operator=(const Control&) = delete;
  ~Control();

  // Fails once the job should stop. Any thread calls it, often.
  absl::Status Check();

  // Waits for that long, unless the job stops.
  absl::Status Sleep(std::chrono::nanoseconds time);

  // Runs `here` on this thread and `beside` on another, and returns the error that came first. If
  // `here` ends before the other thread has woken, this one runs both. Calls must not overlap.
  absl::Status RunBoth(const std::function<absl::Status()>& here,
                       const std::function<absl::Status()>& beside);

  // For work that may wait without calling Check. If this thread has to poll, it does so while
  // another works.
  absl::Status Watch(const std::function<absl::Status()>& work);

  // Runs work that nothing can interrupt on another thread. If the job stops, the work is left to
  // end by itself, so it must own all that it uses.
  absl::Status WatchOrLeave(std::function<void()> work);

  // `interrupt` makes a wait fail. It is called when the job stops, on any thread.
  void OnStop(std::function<void()> interrupt);

  // For a job of many steps, which goes on after one has failed. Such a failure then makes Check
  // fail until Resume, but interrupts no wait, so that connections stay usable.
  void ExpectFailures() { expects_failures_ = true; }
  // In place of Check, for a wait that must not be left halfway by such a failure.
  absl::Status CheckInWait();
  // Forgets a failure. Fails if it was `poll` that stopped the job.
  absl::Status Resume();

  // Tells the user at once, as of a wait.
  void Say(std::string_view line) const {
    if (say_) say_(line);
  }

 private:
  bool polls_here() const { return poll_ && std::this_thread::get_id() == owner_; }
  void Run(const std::function<absl::Status()>& work, bool for_good = false);
  void Help();
  absl::Status status();

  std::function<absl::Status()> poll_;
  std::function<void(std::string_view)> say_;
  std::atomic<bool> expects_failures_ = false;
  std::atomic<bool> stopped_for_good_ = false;
  std::thread::id owner_ = std::this_thread::get_id();
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;  // Guards the rest.
  absl::Status status_;
  std::vector<std::function<void()>> interrupts_;
  std::condition_variable offered_or_ending_;
  std::condition_variable ending_only_;
  std::packaged_task<void()> offered_;  // By RunBoth, until either thread takes it.
  bool ending_ = false;
  std::future<void>
      helper_;  // The first RunBoth starts it, since a thread costs as much as a small table.
};

}  // namespace curvesum

#endif  // CURVESUM_BASE_CONTROL_H_
