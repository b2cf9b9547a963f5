#ifndef CURVESUM_SERVICE_ADMISSION_RATE_LIMITER_H_
#define CURVESUM_SERVICE_ADMISSION_RATE_LIMITER_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "curvesum/service/admission/limits.h"

namespace curvesum::service {

// Gives each client an allowance of the limit's size, which fills again evenly over a minute.
// Thread-safe.
class RateLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  explicit RateLimiter(const Limit& per_minute) : limit_(per_minute) {}

  // Takes all of `amount`, or fails and takes none.
  absl::Status Take(const std::string& client, uint64_t amount,
                    Clock::time_point now = Clock::now());

 private:
  const Limit limit_;
  std::mutex mutex_;
  std::map<std::string, Clock::time_point> full_at_;
  Clock::time_point next_cleaning_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_ADMISSION_RATE_LIMITER_H_
