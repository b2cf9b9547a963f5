#ifndef CURVESUM_SERVICE_TRANSPORT_PROGRESS_TIMER_H_
#define CURVESUM_SERVICE_TRANSPORT_PROGRESS_TIMER_H_

#include <cstddef>

#include "curvesum/service/admission/limits.h"
#include "curvesum/service/transport/events.h"

namespace curvesum::service {

// Tells a client that moves from one that has stalled.
class ProgressTimer {
 public:
  // While others wait, a trickle does not count as progress.
  static constexpr size_t kStepBytes = 1024;

  // The client's time starts again.
  void Restart() {
    moved_at_ = stepped_at_ = Clock::now();
    bytes_ = 0;
  }

  void Count(size_t bytes) {
    moved_at_ = Clock::now();
    bytes_ += bytes;
    if (bytes_ >= kStepBytes) Restart();
  }

  bool StoodStillFor(const Timeout& time) const {
    return Clock::now() - moved_at_ > time.duration();
  }
  bool TrickledFor(const Timeout& time) const {
    return Clock::now() - stepped_at_ > time.duration();
  }

 private:
  Clock::time_point moved_at_ = Clock::now();
  Clock::time_point stepped_at_ = moved_at_;
  size_t bytes_ = 0;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_PROGRESS_TIMER_H_
