#ifndef CURVESUM_INPUT_ENGINES_WAITS_H_
#define CURVESUM_INPUT_ENGINES_WAITS_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "curvesum/base/status.h"
#include "curvesum/input/options/options.h"

namespace curvesum::input {

inline absl::Status StatusIn(const absl::Status& status) { return status; }
template <typename Value>
absl::Status StatusIn(const absl::StatusOr<Value>& result) {
  return result.status();
}

// The waits that the flags ask of one database: for other clients' locks, and to keep to a rate.
// It outlasts a connection.
class Waits {
 public:
  // Describes whoever holds a lock, or gives nothing if the server does not tell.
  using Blocker = std::function<std::string()>;

  Waits(const InputOptions& options, std::function<void(std::string_view)> say);

  // An engine lets each statement wait a second for a lock, and then fails with kDeadlineExceeded.
  // Once this is false, it should hardly wait at all.
  bool has_time_for_locks() const { return waited_seconds_ < lock_seconds_; }

  // Comes after such a failure. Tells the user, and fails unless there is time for another try.
  absl::Status TryAgain(const std::string& subject, const Blocker& blocker);

  // Returns attempt(), which gives a Status or a StatusOr, once it has had its locks.
  template <typename Attempt>
  auto ForLocks(const std::string& subject, const Blocker& blocker, Attempt attempt)
      -> decltype(attempt()) {
    while (true) {
      auto result = attempt();
      if (!absl::IsDeadlineExceeded(StatusIn(result))) return result;
      CURVESUM_RETURN_IF_ERROR(TryAgain(subject, blocker));
    }
  }

  bool bounds_the_rate() const { return max_rate_ != 0; }
  // Sleeps until the rate allows for bytes that have come. Any thread may call the rest.
  absl::Status AfterBytes(uint64_t bytes);

  void Say(std::string_view line);

  // Until Resume, each wait fails, and nothing is said.
  void Interrupt();
  void Resume() { interrupted_ = false; }
  absl::Status Check() const {
    return interrupted_ ? absl::CancelledError("stopped") : absl::OkStatus();
  }

 private:
  using Clock = std::chrono::steady_clock;

  const int lock_seconds_;
  const uint64_t max_rate_;
  int waited_seconds_ = 0;
  std::string last_subject_;
  std::string last_holder_;  // Of its lock, as the end of a sentence.

  std::atomic<bool> interrupted_ = false;
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable woken_;
  std::function<void(std::string_view)> say_;
  Clock::time_point due_;  // When the bytes so far are allowed for.
};

}  // namespace curvesum::input

#endif  // CURVESUM_INPUT_ENGINES_WAITS_H_
