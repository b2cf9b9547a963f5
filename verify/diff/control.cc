#include "curvesum/verify/diff/control.h"

#include <chrono>
#include <future>
#include <new>

#include "curvesum/base/status.h"

namespace curvesum::verify {

absl::Status Control::Check() {
  if (poll_ && !stopped_ && std::this_thread::get_id() == owner_) Run(poll_);
  return stopped_ ? absl::CancelledError("stopped") : absl::OkStatus();
}

absl::Status Control::RunBoth(const std::function<absl::Status()>& here,
                              const std::function<absl::Status()>& beside) {
  // If the system refuses a thread, this policy defers the work to the last wait.
  const std::future<void> other =
      std::async(std::launch::async | std::launch::deferred, [&] { Run(beside); });
  Run(here);
  while (other.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
    Check().IgnoreError();
  other.wait();
  return status();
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
}

absl::Status Control::status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace curvesum::verify
