#include "curvesum/input/engines/waits.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace curvesum::input {

Waits::Waits(const InputOptions& options, std::function<void(std::string_view)> say)
    : lock_seconds_(options.lock_seconds), max_rate_(options.max_rate), say_(std::move(say)) {}

absl::Status Waits::TryAgain(const std::string& subject, const Blocker& blocker) {
  CURVESUM_RETURN_IF_ERROR(Check());
  if (std::exchange(last_subject_, subject) != subject) {
    const std::string holder = has_time_for_locks() ? blocker() : "";
    last_holder_ = ", which is locked by " + (holder.empty() ? "another client" : holder);
    if (const int left = lock_seconds_ - waited_seconds_ - 1; left > 0)
      Say(absl::StrCat("waiting up to ", left, " s more for ", subject, last_holder_));
  }
  ++waited_seconds_;
  if (has_time_for_locks()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("after ", lock_seconds_, " s of waiting for locks, gave up on ", subject,
                   last_holder_, "; try again later or raise --lock-timeout"));
}

absl::Status Waits::AfterBytes(uint64_t bytes) {
  if (!bounds_the_rate()) return Check();
  // A pause earns no more than this, so that no burst follows it.
  constexpr std::chrono::milliseconds kMostCredit(20);
  const std::chrono::duration<double> cost(static_cast<double>(bytes) /
                                           static_cast<double>(max_rate_));
  std::unique_lock lock(mutex_);
  due_ = std::max(due_, Clock::now() - kMostCredit) +
         std::chrono::duration_cast<Clock::duration>(cost);
  woken_.wait_until(lock, Clock::time_point(due_), [this] { return interrupted_.load(); });
  return Check();
}

void Waits::Say(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (!interrupted_) say_(line);
}

void Waits::Interrupt() {
  const std::scoped_lock lock(mutex_);
  interrupted_ = true;
  woken_.notify_all();
}

}  // namespace curvesum::input
